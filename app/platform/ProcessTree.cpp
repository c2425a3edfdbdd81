#include "app/platform/ProcessTree.h"

#include <QFile>
#include <QProcess>
#include <QSocketNotifier>

#include <system_error>
#include <utility>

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

// A child of ours stays behind as a keeper, and the program is a child of that.
// Orphans fall to the keeper, so it finds even a daemon, and it is told when RateScope dies.
// It is a fork of a program with threads, so it may call little but the kernel. QProcess
// cannot make it, as that waits until its child has become another program.

struct Pipe {
    Pipe()
    {
        if (pipe2(ends.data(), O_CLOEXEC) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot run the command");
    }
    Pipe(const Pipe&) = delete;
    ~Pipe()
    {
        close(ends[0]);
        closeWriting();
    }
    void closeWriting()
    {
        if (ends[1] >= 0)
            close(std::exchange(ends[1], -1));
    }

    std::array<int, 2> ends{};
};

namespace {

/// The program's processes have two seconds to end by themselves.
constexpr timespec betweenLooks{0, 10'000'000};
constexpr int looksOfGrace = 200;
/// One that has taken another user's rights cannot be killed.
constexpr int mostLooks = 2 * looksOfGrace;
constexpr int couldNotRun = 126;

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

/// As execve() takes them.
class CStrings {
public:
    explicit CStrings(const QStringList& texts)
    {
        for (const auto& text : texts)
            bytes_.push_back(text.toLocal8Bit());
        for (auto& bytes : bytes_)
            pointers_.push_back(bytes.data());
        pointers_.push_back(nullptr);
    }
    char* const* get() const { return pointers_.data(); }

private:
    QByteArrayList bytes_;
    std::vector<char*> pointers_;
};

/// `lifeline` stays open for as long as the keeper lives.
pid_t forkKeeper(const ProcessTree::Launch& launch, int output, int lifeline)
{
    const CStrings words(launch.words);
    const CStrings environment(launch.environment);
    const auto folder = QFile::encodeName(launch.folder.isEmpty() ? "." : launch.folder);
    const pid_t parent = getpid();
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (const pid_t keeper = fork(); keeper != 0) {
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
        return keeper;
    }

    // Away from the terminal, whose Ctrl-C is for RateScope to act on.
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    const pid_t program = getppid() == parent ? fork() : -1;
    if (program < 0)
        _exit(couldNotRun);
    if (program > 0) {
        dup2(lifeline, 0);
        closefrom(1);
        keep(program);
    }

    setsid();
    if (!launch.readsOurInput)
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    for (const int handled : {SIGINT, SIGTERM, SIGPIPE})
        std::signal(handled, SIG_DFL);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    if (chdir(folder.constData()) == 0)
        execve(words.get()[0], words.get(), environment.get());
    constexpr std::string_view complaint = "ratescope: the command cannot be run\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, complaint.data(), complaint.size());
    _exit(couldNotRun);
}

} // namespace

struct ProcessTree::Native {
    /// False if there is nothing for now.
    bool passOutput(const std::function<void(const QByteArray&)>& take)
    {
        QByteArray bytes(64 << 10, Qt::Uninitialized);
        const auto size = read(output.ends[0], bytes.data(), bytes.size());
        outputReady.setEnabled(size != 0);
        if (size > 0)
            take(bytes.first(size));
        return size > 0;
    }

    int waitForKeeper()
    {
        int status = 0;
        while (waitpid(keeper, &status, 0) < 0 && errno == EINTR) {
        }
        keeper = 0;
        ended.setEnabled(false);
        return WIFEXITED(status) ? WEXITSTATUS(status) : couldNotRun;
    }

    Pipe output;
    Pipe lifeline;
    QSocketNotifier outputReady{output.ends[0], QSocketNotifier::Read};
    QSocketNotifier ended{lifeline.ends[0], QSocketNotifier::Read};
    pid_t keeper = 0;
};

ProcessTree::ProcessTree(const Launch& launch) : native_(std::make_unique<Native>())
{
    auto* native = native_.get();
    native->keeper = forkKeeper(launch, launch.onOutput ? native->output.ends[1] : STDERR_FILENO,
                                native->lifeline.ends[1]);
    if (native->keeper < 0)
        throw std::system_error(errno, std::generic_category(), "cannot run the command");
    native->output.closeWriting();
    native->lifeline.closeWriting();
    fcntl(native->output.ends[0], F_SETFL, O_NONBLOCK);
    QObject::connect(&native->outputReady, &QSocketNotifier::activated,
                     [native, take = launch.onOutput] { native->passOutput(take); });
    QObject::connect(&native->ended, &QSocketNotifier::activated,
                     [native, take = launch.onOutput, onEnd = launch.onEnd] {
                         const int exitCode = native->waitForKeeper();
                         while (native->passOutput(take)) {
                         }
                         onEnd(exitCode);
                     });
}

ProcessTree::~ProcessTree()
{
    if (isRunning()) {
        end();
        native_->waitForKeeper();
    }
}

bool ProcessTree::isRunning() const
{
    return native_->keeper > 0;
}

void ProcessTree::end()
{
    if (isRunning())
        kill(native_->keeper, SIGTERM);
}

#else

struct ProcessTree::Native : QProcess {};

ProcessTree::ProcessTree(const Launch& launch) : native_(std::make_unique<Native>())
{
    auto* process = native_.get();
    process->setEnvironment(launch.environment);
    process->setWorkingDirectory(launch.folder);
    process->setProcessChannelMode(QProcess::MergedChannels);
    if (launch.readsOurInput)
        process->setInputChannelMode(QProcess::ForwardedInputChannel);
    else
        process->setStandardInputFile(QProcess::nullDevice());
    QObject::connect(process, &QProcess::readyRead, [process, take = launch.onOutput] {
        const auto bytes = process->readAll();
        take ? take(bytes) : void(std::fwrite(bytes.data(), 1, bytes.size(), stderr));
    });
    QObject::connect(process, &QProcess::finished, launch.onEnd);
    process->start(launch.words.front(), launch.words.mid(1));
    if (!process->waitForStarted())
        throw std::system_error(std::make_error_code(std::errc::executable_format_error));
}

ProcessTree::~ProcessTree()
{
    native_->disconnect();
}

bool ProcessTree::isRunning() const
{
    return native_->state() != QProcess::NotRunning;
}

void ProcessTree::end()
{
    native_->kill();
}

#endif

} // namespace ratescope
