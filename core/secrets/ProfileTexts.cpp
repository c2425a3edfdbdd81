#include "core/secrets/ProfileTexts.h"

#include "core/redaction/Labels.h"
#include "core/request/Encoding.h"

namespace ratescope {
namespace {

std::vector<std::string> labelsOf(const Fields& rows, const SecretMarks& marks)
{
    return labelsOfRows(rows, [&](std::string_view name) { return holdsSecret(name, marks); });
}

template <class Rows, class Visit>
void visitRows(Rows& rows, TextOwner owner, const SecretMarks& marks, const Visit& visit)
{
    // What a variable in a name is called says nothing about the row's value.
    const auto nothing = [](std::string_view) { return std::string(); };
    const auto labels = labelsOf(rows, marks);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (auto& row = rows[index]; !row.isFile)
            visit(row.value, {.owner = owner,
                              .name = substituted(row.name, Syntax::Plain, nothing),
                              .label = labels[index]});
    }
}

template <class AuthType, class Visit>
void visitAuth(AuthType& auth, const SecretMarks& marks, const Visit& visit)
{
    const auto credential = [](std::string_view variable) {
        return TextPlace{.owner = TextOwner::Auth, .credential = variable};
    };
    visit(auth.token, credential("API_TOKEN"));
    visit(auth.key, credential("API_KEY"));
    visit(auth.clientSecret, credential("CLIENT_SECRET"));
    // Several APIs take their key as the user name, with no password or a dummy one.
    visit(auth.user,
          auth.password.size() <= 1 ? credential("API_USER") : TextPlace{TextOwner::Auth, "user"});
    visit(auth.password, credential("API_PASSWORD"));
    visit(auth.tokenUrl, {TextOwner::Auth, std::string(pathMark), Syntax::Url});
    visit(auth.clientId, {TextOwner::Auth, "client-id"});
    visit(auth.scope, {TextOwner::Auth, "scope"});
    visit(auth.audience, {TextOwner::Auth, "audience"});
    visit(auth.resource, {TextOwner::Auth, "resource"});
    visitRows(auth.tokenParameters, TextOwner::Auth, marks, visit);
    visitRows(auth.tokenHeaders, TextOwner::Auth, marks, visit);
}

/// The URL alone does not show a label that stands in a switched-off row of its `query`.
TextPlace placeOfUrl(const Request& request, const Fields& query,
                     const std::vector<std::string>& labels)
{
    TextPlace place{TextOwner::Url, std::string(pathMark), Syntax::Url};
    if (request.disabledQuery.empty())
        return place;
    auto at = request.url.find('?');
    for (std::size_t index = 0; index < query.size() - request.disabledQuery.size(); ++index) {
        const auto& row = query[index];
        at = request.url.find(row.name, at) + row.name.size();
        at = request.url.find(row.value, at);
        if (!labels[index].empty())
            place.labelsWithin.emplace(at, labels[index]);
        at += row.value.size();
    }
    return place;
}

template <class RequestType, class Visit>
void visitRequest(RequestType& request, const SecretMarks& marks, const Visit& visit)
{
    const auto syntaxOfBody = bodySyntax(request);
    const auto query = queryTable(request);
    const auto labelsOfQuery = labelsOf(query, marks);
    visit(request.url, placeOfUrl(request, query, labelsOfQuery));
    // These are spelled as in the URL, and end the table of the query.
    for (auto label = labelsOfQuery.end() - std::ssize(request.disabledQuery);
         auto& row : request.disabledQuery)
        visit(row.value, {TextOwner::Table, percentDecoded(row.name), Syntax::Form, {}, *label++});
    visitRows(request.headers, TextOwner::Table, marks, visit);
    visitRows(request.body.fields, TextOwner::Table, marks, visit);
    for (auto& row : request.body.fields)
        visit(row.name, {});
    visit(request.body.text, {TextOwner::Body, std::string(bodyMark), syntaxOfBody});
    // As in prose, nothing is guessed: a cost in "tokens" is no token.
    for (auto& cost : request.costs)
        visit(cost.second, {TextOwner::Title});
}

template <class ProfileType, class Visit>
void visitProfile(ProfileType& profile, const Visit& visit)
{
    visitAuth(profile.auth, profile.secrets, visit);
    for (auto& request : profile.requests)
        visitRequest(request, profile.secrets, visit);
    visit(profile.connection.proxy, {TextOwner::Table, "proxy"});
    for (auto& [name, value] : profile.variables)
        visit(value, {TextOwner::Variable, name});
    for (auto& environment : profile.environments) {
        for (auto& [name, value] : environment.second)
            visit(value, {TextOwner::Variable, name});
    }
    visit(profile.name, {TextOwner::Title});
    visit(profile.caption, {TextOwner::Title});
}

} // namespace

void forEachText(Profile& profile,
                 const std::function<void(std::string& text, const TextPlace&)>& visit)
{
    visitProfile(profile, visit);
}

void forEachText(const Profile& profile,
                 const std::function<void(const std::string& text, const TextPlace&)>& visit)
{
    visitProfile(profile, visit);
}

Inspection inspect(std::string_view text, const TextPlace& place, const SecretMarks& marks,
                   const KnownSecrets* known)
{
    Inspection found;
    if (text.empty())
        return found;
    if (!place.credential.empty()) {
        found.credentials.push_back({{0, text.size()}, std::string(place.credential)});
    } else if (place.owner != TextOwner::Title) {
        found = inspect(text, {marks, place.name, place.syntax, Author::User, known, place.label,
                               &place.labelsWithin});
    } else if (known) {
        // A title is prose, in which nothing is guessed.
        for (const auto& match : known->find(Readings(text))) {
            if (!isCommonplace(match.span.of(text)))
                found.credentials.push_back({match.span, std::string(match.name)});
        }
    }
    return found;
}

} // namespace ratescope
