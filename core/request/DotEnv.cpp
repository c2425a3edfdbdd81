#include "core/request/DotEnv.h"

#include "core/base/Utf8.h"
#include "core/request/Encoding.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace ratescope {
namespace {

/// Values that each repeat the last one could otherwise grow without bound.
constexpr std::size_t mostBytesExpanded = 64 << 20;

/// Fills in each ${NAME} that an earlier line has set. Any other may be part of a password.
std::string expanded(const std::string& value, const Variables& earlier, std::size_t& bytesLeft)
{
    static const RE2 reference(R"((?s)(.*?)(\$\{(\w+)\}))");
    std::string text;
    re2::StringPiece rest(value);
    for (std::string before, whole, name; RE2::Consume(&rest, reference, &before, &whole, &name);) {
        const auto known = earlier.find(name);
        const auto& filling = known == earlier.end() ? whole : known->second;
        if (filling.size() > bytesLeft)
            throw InputError("its values are over 64 MB once each ${NAME} is filled in");
        bytesLeft -= filling.size();
        text.append(before).append(filling);
    }
    return text.append(rest.data(), rest.size());
}

} // namespace

Variables parseDotEnv(std::string_view text)
{
    static const RE2 lineBreak("\r\n?");
    static const RE2 blank(R"([ \t]*(?:#[^\n]*)?(?:\n|$))");
    static const RE2 assignment(
        R"re([ \t]*(?:export[ \t]+)?([^\s=#]+)[ \t]*=(?:[ \t]+#[^\n]*|[ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\n]*?))(?:[ \t]+#[^\n]*)?[ \t]*)(?:\n|$))re");
    std::string lines(utf8Text(text));
    RE2::GlobalReplace(&lines, lineBreak, "\n");
    Variables variables;
    auto bytesLeft = mostBytesExpanded;
    re2::StringPiece rest(lines);
    while (!rest.empty()) {
        std::string name;
        std::string doubleQuoted;
        std::string singleQuoted;
        std::string bare;
        if (RE2::Consume(&rest, assignment, &name, &doubleQuoted, &singleQuoted, &bare))
            variables[name] =
                expanded(jsonUnescaped(doubleQuoted).append(bare), variables, bytesLeft)
                    .append(singleQuoted);
        else if (!RE2::Consume(&rest, blank))
            throw InputError(
                fmt::format("line {}", 1 + std::count(lines.c_str(), rest.data(), '\n')),
                "is not NAME=VALUE");
    }
    return variables;
}

bool isSetBySystem(std::string_view name)
{
    // In any letter case, as on Windows.
    static const RE2 pattern(
        "(?i)_|USER|USERNAME|LOGNAME|NAME|E?UID|GROUPS?|HOME|PWD|OLDPWD|PATH|MANPATH|SHELL|SHLVL|"
        "HOST|HOSTNAME|HOSTTYPE|OS|OSTYPE|MACHTYPE|VENDOR|MAIL|LANG|LANGUAGE|TZ|TERM|COLORTERM|"
        "LINES|COLUMNS|EDITOR|VISUAL|PAGER|BROWSER|PROMPT|PS1|TE?MP|TMPDIR|DISPLAY|WINDOWID|"
        "XAUTHORITY|SESSION|SESSIONNAME|SESSION_MANAGER|DESKTOP_SESSION|GDMSESSION|INVOCATION_ID|"
        "SECURITYSESSIONID|CLIENTNAME|COMPUTERNAME|USERDOMAIN|USERDNSDOMAIN|USERPROFILE|"
        "LOGONSERVER|HOMEDRIVE|HOMEPATH|(?:LOCAL)?APPDATA|PUBLIC|COMSPEC|WINDIR|SYSTEMROOT|"
        "SSH_(?:AUTH_SOCK|AGENT_PID|CLIENT|CONNECTION|TTY)|"
        "(?:LC|XDG|DBUS|GNOME|KDE|GTK|WAYLAND|TERM|SUDO|WSL|XPC|PROCESSOR)_\\w+");
    return RE2::FullMatch({name.data(), name.size()}, pattern);
}

} // namespace ratescope
