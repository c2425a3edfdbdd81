#include "core/limits/LimitWords.h"

#include "core/limits/LimitText.h"
#include "tests/support/Test.h"

namespace ratescope::test {

class LimitWordsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aLimitIsSaidWithoutItsSpec()
    {
        for (const auto& [spec, words] : std::initializer_list<std::pair<const char*, std::string>>{
                 {"100/min", "100 requests a minute"},
                 {"1/h; 40/6s", "1 request an hour; 40 requests every 6 s"},
                 {"30000 tokens/min,name=tpm,hint=ietf", "30,000 tokens a minute"},
                 {"concurrency:limit=8,on=search+export",
                  "8 requests at once, for search and export"},
                 {"token-bucket:rate=9.5/s,capacity=11,step=200ms",
                  "9.5 requests a second, in bursts of up to 11, refilled every 200 ms"},
                 {"token-bucket:rate=400/min,capacity=1,queue=2s",
                  "400 requests a minute, with no bursts, queueing the rest for up to 2 s"},
                 {"token-bucket:rate=0.5/s,capacity=2,queue",
                  "30 requests a minute, in bursts of up to 2, queueing the rest"},
                 {"fixed-window:limit=900,window=15m,align=clock,lock-out=30s",
                  "900 requests every 15 min, in windows that follow the clock, with a lock-out "
                  "of 30 s after a refusal"},
                 {"fixed-window:limit=5,window=1s,restart",
                  "5 requests a second, in windows that open with a request, starting anew at "
                  "each refusal"},
                 {"sliding-log:limit=5,window=24h,count-refusals",
                  "5 requests a day, in a sliding window, counting refused requests too"},
                 {"sliding-counter:limit=5,window=2s",
                  "5 requests every 2 s, as a sliding average"}})
            QCOMPARE(describeLimits(parseLimits(spec)), words);
    }
};

RATESCOPE_TEST(LimitWordsTest)

} // namespace ratescope::test

#include "LimitWordsTest.moc"
