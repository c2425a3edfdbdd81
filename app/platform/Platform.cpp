#include "app/platform/Platform.h"

#include <QCoreApplication>
#include <QNetworkProxy>
#include <QSocketNotifier>
#include <QTimer>

#include <array>
#include <csignal>
#include <span>
#include <system_error>
#include <utility>

#ifdef Q_OS_UNIX
#include <sys/resource.h>
#include <unistd.h>
#endif
#ifdef Q_OS_LINUX
#include <link.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#endif
#ifdef RATESCOPE_TCMALLOC
#include <gperftools/malloc_extension.h>
#endif

namespace ratescope {
namespace {

QList<const char*> addedVariables;

void addVariable(const char* name, const char* value)
{
    if (qEnvironmentVariableIsSet(name))
        return;
    qputenv(name, value);
    addedVariables.push_back(name);
}

#ifdef Q_OS_LINUX
/// Starting the program reads megabytes of symbols and relocations, which are hardly needed again.
/// They make up a library's first segment. That is never written to, so it can be read in anew.
int releaseLoaderTables(dl_phdr_info* library, std::size_t /*size*/, void* /*data*/)
{
    for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
        if (segment.p_type != PT_LOAD || segment.p_offset != 0 || segment.p_flags != PF_R)
            continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
        auto* start = reinterpret_cast<void*>(library->dlpi_addr + segment.p_vaddr);
        madvise(start, segment.p_memsz, MADV_DONTNEED);
    }
    return 0;
}
#endif

} // namespace

QProcessEnvironment startingEnvironment()
{
    auto environment = QProcessEnvironment::systemEnvironment();
    for (const auto* name : addedVariables)
        environment.remove(name);
    return environment;
}

void prepareProcess()
{
    QCoreApplication::setOrganizationName("RateScope");
    QCoreApplication::setApplicationName("RateScope");
    QCoreApplication::setApplicationVersion(RATESCOPE_VERSION);
    // Only the main thread needs GLib's event loop, for the keychain. Qt's own wakes faster.
    addVariable("QT_NO_THREADED_GLIB", "1");
#ifdef Q_OS_LINUX
    // Qt converts a date for each response, and with no TZ the C library looks at this file each
    // time.
    addVariable("TZ", ":/etc/localtime");
    dl_iterate_phdr(releaseLoaderTables, nullptr);
#endif
#ifdef RATESCOPE_TCMALLOC
    // There is a thread for each request in flight, and their caches would add up to 32 MB.
    MallocExtension::instance()->SetNumericProperty("tcmalloc.max_total_thread_cache_bytes",
                                                    1 << 20);
#endif
    // Each run chooses its own proxy.
    QNetworkProxy::setApplicationProxy(QNetworkProxy::NoProxy);
}

#ifdef Q_OS_LINUX

struct PreciseTimer::Native {
    static int create()
    {
        const int descriptor = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
        if (descriptor < 0)
            throw std::system_error(errno, std::generic_category(), "cannot create a timer");
        return descriptor;
    }

    /// Setting the timer also clears an expiry that was not read.
    void set(std::chrono::nanoseconds sinceBoot)
    {
        if (std::exchange(setFor, sinceBoot) == sinceBoot)
            return;
        itimerspec when{};
        when.it_value = {sinceBoot.count() / 1'000'000'000, sinceBoot.count() % 1'000'000'000};
        timerfd_settime(descriptor, TFD_TIMER_ABSTIME, &when, nullptr);
    }

    std::chrono::nanoseconds setFor{};
    int descriptor = create();
    QSocketNotifier notifier{descriptor, QSocketNotifier::Read};
};

PreciseTimer::PreciseTimer(std::function<void()> onTime) : native_(std::make_unique<Native>())
{
    QObject::connect(&native_->notifier, &QSocketNotifier::activated,
                     [this, onTime = std::move(onTime)] {
                         stop();
                         onTime();
                     });
}

PreciseTimer::~PreciseTimer()
{
    native_->notifier.setEnabled(false);
    close(native_->descriptor);
}

void PreciseTimer::startAt(std::chrono::steady_clock::time_point deadline)
{
    native_->set(deadline.time_since_epoch());
}

void PreciseTimer::stop()
{
    native_->set({});
}

void wakePromptly()
{
    // The kernel's sched_attr, which older C libraries lack. From Linux 6.12 a short time slice
    // lets a thread go ahead of those with longer ones; earlier kernels ignore it.
    struct {
        std::uint32_t size, policy;
        std::uint64_t flags;
        std::int32_t nice;
        std::uint32_t priority;
        std::uint64_t sliceNanoseconds, deadline, period;
    } scheduling{};
    if (syscall(SYS_sched_getattr, 0, &scheduling, sizeof scheduling, 0) != 0 ||
        scheduling.policy != SCHED_OTHER)
        return;
    scheduling.sliceNanoseconds = 200'000;
    syscall(SYS_sched_setattr, 0, &scheduling, 0);
}

#else

struct PreciseTimer::Native {
    QTimer timer;
};

PreciseTimer::PreciseTimer(std::function<void()> onTime) : native_(std::make_unique<Native>())
{
    native_->timer.setSingleShot(true);
    native_->timer.setTimerType(Qt::PreciseTimer);
    QObject::connect(&native_->timer, &QTimer::timeout, std::move(onTime));
}

PreciseTimer::~PreciseTimer() = default;

void PreciseTimer::startAt(std::chrono::steady_clock::time_point deadline)
{
    using namespace std::chrono;
    native_->timer.start(
        std::clamp<milliseconds>(ceil<milliseconds>(deadline - steady_clock::now()), 0ms, 24h));
}

void PreciseTimer::stop()
{
    native_->timer.stop();
}

void wakePromptly() {}

#endif

#ifdef Q_OS_UNIX

std::size_t raiseDescriptorLimit()
{
    constexpr rlim_t plenty = 65'536;
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const rlimit raised{std::max(limit.rlim_cur, std::min(limit.rlim_max, plenty)), limit.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

void onInterrupt(QObject* context, const std::function<void()>& handler)
{
    // A signal handler may do next to nothing, so it only writes a byte that the event loop sees.
    static std::array<int, 2> pipeEnds{};
    if (pipe(pipeEnds.data()) != 0)
        return;
    auto* notifier = new QSocketNotifier(pipeEnds[0], QSocketNotifier::Read, context);
    QObject::connect(notifier, &QSocketNotifier::activated, context, [notifier, handler] {
        notifier->setEnabled(false);
        handler();
    });
    struct sigaction action {};
    action.sa_handler = [](int) {
        [[maybe_unused]] const auto written = write(pipeEnds[1], "!", 1);
    };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

bool isTerminal(std::FILE* stream)
{
    // prepareStandardStreams() gives stderr a stream with no descriptor of its own.
    return isatty(stream == stderr ? STDERR_FILENO : fileno(stream)) != 0;
}

#else

std::size_t raiseDescriptorLimit()
{
    return 4096;
}
void onInterrupt(QObject*, const std::function<void()>&) {}
bool isTerminal(std::FILE*)
{
    return false;
}

#endif

bool hasDisplay()
{
#ifdef Q_OS_LINUX
    return !qEnvironmentVariableIsEmpty("DISPLAY") ||
           !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

} // namespace ratescope
