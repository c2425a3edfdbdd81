#include "app/platform/ProcessKeeper.h"

#include <QProcess>

#ifdef Q_OS_LINUX
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#endif

namespace ratescope {

#ifdef Q_OS_LINUX

// The child that QProcess makes stays behind as a keeper, and the program is a child of that.
// Orphans fall to the keeper, so it finds even a daemon, and it is told when RateScope dies.
// It is a fork of a program with threads, so it may call little but the kernel.

namespace {

/// The program's processes have two seconds to end by themselves.
constexpr timespec betweenLooks{0, 10'000'000};
constexpr int looksOfGrace = 200;
/// One that has taken another user's rights cannot be killed.
constexpr int mostLooks = 2 * looksOfGrace;

void signalTree(pid_t program, int signal)
{
    kill(-program, signal);
    std::array<char, 4096> list{};
    const int file = open("/proc/thread-self/children", O_RDONLY);
    const char* end = list.data() + std::max<ssize_t>(read(file, list.data(), list.size()), 0);
    close(file);
    for (const char* at = list.data(); at < end; ++at) {
        pid_t child = 0;
        at = std::from_chars(at, end, child).ptr;
        // A number with no space behind it has been cut off.
        if (at < end && child > 0 && getpgid(child) != program)
            kill(child, signal);
    }
}

[[noreturn]] void keep(pid_t program)
{
    constexpr int signalledBase = 128;
    int exitCode = -1;
    const auto reapAndSeeIfAnyLeft = [&] {
        int status = 0;
        pid_t ended = 0;
        while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
            if (ended == program)
                exitCode =
                    WIFEXITED(status) ? WEXITSTATUS(status) : signalledBase + WTERMSIG(status);
        }
        return ended == 0;
    };

    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    while (exitCode < 0 && sigwaitinfo(&awaited, nullptr) != SIGTERM)
        reapAndSeeIfAnyLeft();
    for (int look = 0; reapAndSeeIfAnyLeft() && look < mostLooks; ++look) {
        if (look == 0 || look >= looksOfGrace)
            signalTree(program, look == 0 ? SIGTERM : SIGKILL);
        nanosleep(&betweenLooks, nullptr);
    }
    _exit(exitCode);
}

/// Returns only in the process that is to become the program.
void splitOffKeeper(pid_t parent)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    // Away from the terminal, whose Ctrl-C is for RateScope to act on.
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    const pid_t program = getppid() == parent ? fork() : -1;
    if (program < 0)
        _exit(EXIT_FAILURE);
    if (program > 0) {
        closefrom(0);
        keep(program);
    }
    setsid();
    sigprocmask(SIG_SETMASK, &before, nullptr);
}

} // namespace

void keepWholeTree(QProcess& process, bool sendsOutputToStderr)
{
    process.setChildProcessModifier([parent = getpid(), sendsOutputToStderr] {
        if (sendsOutputToStderr)
            dup2(STDERR_FILENO, STDOUT_FILENO);
        splitOffKeeper(parent);
    });
}

#else

void keepWholeTree(QProcess& /*process*/, bool /*sendsOutputToStderr*/) {}

#endif

} // namespace ratescope
