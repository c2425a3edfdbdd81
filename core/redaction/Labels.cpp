#include "core/redaction/Labels.h"

#include "core/base/Text.h"
#include "core/redaction/Characters.h"
#include "core/redaction/SecretNames.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>

namespace ratescope {
namespace {

constexpr std::size_t longestLabel = 100;

enum class Role : std::uint8_t { None, Label, Value };

struct Member {
    Role role = Role::None;
    /// What the two members of a pair share: "tag1" in Tag.1.Key and Tag.1.Value. It keeps
    /// first_name and order_value apart.
    std::string stem;
};

Member memberCalled(std::string_view name)
{
    static const std::set<std::string_view> labels{
        "attr",  "attribute", "field", "header",   "k",       "label", "n",       "option",
        "param", "parameter", "path",  "property", "setting", "var",   "variable"};
    // With the elements that hold a value in XML-RPC and in property lists.
    static const std::set<std::string_view> values{"v", "string", "int", "i4", "base64"};
    static const std::set<std::string_view> qualifiers{"current", "default", "initial", "new",
                                                       "old",     "secret",  "string",  "text"};
    constexpr std::array<std::pair<std::string_view, Role>, 7> endings{{{"name", Role::Label},
                                                                        {"key", Role::Label},
                                                                        {"type", Role::Label},
                                                                        {"id", Role::Label},
                                                                        {"value", Role::Value},
                                                                        {"values", Role::Value},
                                                                        {"val", Role::Value}}};
    auto word = lowered(name);
    std::erase_if(word, [](char c) { return !isAlphanumeric(c); });
    if (labels.contains(word))
        return {Role::Label, {}};
    if (values.contains(word))
        return {Role::Value, {}};
    for (const auto& [ending, role] : endings) {
        if (!word.ends_with(ending))
            continue;
        word.resize(word.size() - ending.size());
        return {role, labels.contains(word) || qualifiers.contains(word) ? "" : word};
    }
    return {};
}

/// Of the member whose value comes after `text`, as in `"value": `.
std::string_view nameAtEndOf(std::string_view text)
{
    text = text.substr(0, text.find_last_not_of(" \t\r\n\"':=>") + 1);
    auto start = text.size();
    while (isAlphanumeric(characterAt(text, start - 1)) || characterAt(text, start - 1) == '_')
        --start;
    return text.substr(start);
}

class Labeller {
public:
    Labeller(std::string_view text, const NameTest& isSecret) : text_(text), isSecret_(isSecret) {}

    void take(NamedValue& value)
    {
        // A value may lie within the one before.
        const auto from =
            std::max(passed_, last_.end <= value.span.start ? last_.end : last_.start);
        passed_ = std::max(from, value.span.start);
        followRecords({from, passed_});
        last_ = value.span;

        const auto member = memberCalled(value.name);
        if (const auto label = std::exchange(openLabel_, {});
            !label.empty() && isValueName(value.name))
            takeLabel(records_[depth_ - 1][memberCalled(label).stem],
                      {std::string(label), value.span});
        else if (member.role == Role::Label)
            takeLabel(records_[depth_][member.stem], value);
        else if (member.role == Role::Value)
            takeValue(records_[depth_][member.stem], value);
    }

    /// Once all have been taken.
    void passOnNamesOfObjects(std::vector<NamedValue>& values) const
    {
        auto object = objects_.begin();
        for (auto& value : values) {
            while (object != objects_.end() &&
                   (object->name.empty() || object->span.end <= value.span.start))
                ++object;
            if (object != objects_.end() && object->span.start < value.span.start &&
                value.parent.empty())
                value.parent = object->name;
        }
    }

private:
    struct Pairing {
        std::set<std::string> labelsSeen;
        std::string secretName;
        std::vector<NamedValue*> unnamed;
        /// The name of a value that came before any label.
        std::string openedBy;
    };

    void takeLabel(Pairing& pair, const NamedValue& label) const
    {
        // A form has nothing between its pairs but that the names start again.
        if (!pair.labelsSeen.insert(label.name).second)
            pair = {.labelsSeen = {label.name}};
        const auto said = label.span.of(text_);
        if (!pair.secretName.empty() || said.size() > longestLabel || !isSecret_(said))
            return;
        pair.secretName = Readings(said).plainest();
        for (auto* value : pair.unnamed)
            value->name = pair.secretName;
    }

    static void takeValue(Pairing& pair, NamedValue& value)
    {
        if (pair.labelsSeen.empty())
            pair.openedBy = value.name;
        else if (!pair.openedBy.empty() && pair.openedBy == value.name)
            pair = {.openedBy = value.name};
        if (pair.secretName.empty())
            pair.unnamed.push_back(&value);
        else
            value.name = pair.secretName;
    }

    /// Some formats wrap each label and value in an object that tells its type.
    void openObject(std::string_view name, std::size_t start)
    {
        const auto member = memberCalled(name);
        openLabel_ = member.role == Role::Label ? name : "";
        if (member.role == Role::Value) {
            auto& object = objects_.emplace_back(NamedValue{.span = {start, text_.size()}});
            takeValue(records_[depth_][member.stem], object);
            openObjects_[depth_ + 1] = &object;
        }
        ++depth_;
    }

    void closeObject(std::size_t end)
    {
        openLabel_ = {};
        if (const auto open = openObjects_.extract(depth_--))
            open.mapped()->span.end = end;
    }

    /// A record ends with its brace, its tag or element, or the next item of a YAML list.
    void followRecords(Span stretch)
    {
        const auto between = stretch.of(text_);
        const auto firstTag = between.find('<');
        int level = 0;
        bool startsLine = false;
        for (std::size_t at = 0; at < between.size(); ++at) {
            const char c = between[at];
            const char next = characterAt(between, at + 1);
            bool ends = c == '}' || (startsLine && c == '-' && next == ' ');
            if (c == '<' && next == '/') {
                // The first end tag is the member's own, and a value may be wrapped in a second.
                const auto tag = between.substr(at, between.find_first_of("<>", at + 1) - at);
                if (level >= 0 || memberCalled(tag.substr(tag.rfind(':') + 1)).role != Role::Value)
                    ends = --level < -1;
            } else if (c == '<' && isLetter(next)) {
                ++level;
            } else if (c == '/' && next == '>') {
                ends = at < firstTag;
                --level;
            }
            if (ends)
                records_.erase(depth_);
            if (c == '{')
                openObject(nameAtEndOf(between.substr(0, at)), stretch.start + at);
            else if (c == '}')
                closeObject(stretch.start + at);
            startsLine = c == '\n' || (startsLine && c == ' ');
        }
    }

    std::string_view text_;
    const NameTest& isSecret_;
    /// The open records by their depth in braces, and their pairs by stem.
    std::map<std::ptrdiff_t, std::map<std::string, Pairing>> records_;
    std::ptrdiff_t depth_ = 0;
    /// The objects that stand as values, by where they start. One has a name once a label gives it.
    std::deque<NamedValue> objects_;
    std::map<std::ptrdiff_t, NamedValue*> openObjects_;
    /// The name of the label whose object has just been opened.
    std::string_view openLabel_;
    Span last_;
    std::size_t passed_ = 0;
};

/// Reads the chosen rows as one record, and fills in their `labels`. Gives the secret labels among
/// them that name no value, by stem.
std::map<std::string, std::string> labelRows(const Fields& rows, const NameTest& isSecret,
                                             std::vector<std::string>& labels,
                                             const std::function<bool(const Field&)>& isChosen)
{
    std::string text;
    std::vector<NamedValue> values;
    values.reserve(rows.size());
    for (const auto& row : rows) {
        if (!isChosen(row))
            continue;
        values.push_back({row.name, {text.size(), text.size() + row.value.size()}});
        text += row.value;
    }
    nameByLabels(values, text, isSecret);
    std::set<std::string> given;
    auto named = values.begin();
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (!isChosen(rows[index]))
            continue;
        if (const auto& name = named++->name; name != rows[index].name)
            given.insert(labels[index] = name);
    }
    std::map<std::string, std::string> spare;
    for (const auto& row : rows) {
        const auto member = memberCalled(row.name);
        if (!isChosen(row) || member.role != Role::Label || row.value.size() > longestLabel ||
            !isSecret(row.value))
            continue;
        if (std::string name(Readings(row.value).plainest()); !given.contains(name))
            spare.emplace(member.stem, std::move(name));
    }
    return spare;
}

} // namespace

void nameByLabels(std::vector<NamedValue>& values, std::string_view text, const NameTest& isSecret)
{
    Labeller labeller(text, isSecret);
    for (auto& value : values)
        labeller.take(value);
    labeller.passOnNamesOfObjects(values);
}

std::vector<std::string> labelsOfRows(const Fields& rows, const NameTest& isSecret)
{
    std::vector<std::string> labels(rows.size());
    // What is sent has its own pairs, whatever rows are switched off between them.
    for (const bool enabled : {true, false}) {
        const auto spare = labelRows(rows, isSecret, labels,
                                     [&](const Field& row) { return row.enabled == enabled; });
        // A label that names none of its own kind may be for any of the others.
        for (std::size_t index = 0; index < rows.size() && !spare.empty(); ++index) {
            const auto member = memberCalled(rows[index].name);
            if (rows[index].enabled != enabled && member.role == Role::Value &&
                labels[index].empty() && spare.contains(member.stem))
                labels[index] = spare.at(member.stem);
        }
    }
    labelRows(rows, isSecret, labels, [](const Field&) { return true; });
    return labels;
}

} // namespace ratescope
