#pragma once

#include <QProgressBar>

namespace ratescope {

/// A thin progress bar that keeps its place while out of sight, so that nothing jumps.
class WorkBar final : public QProgressBar {
public:
    WorkBar()
    {
        setAccessibleName("Progress");
        setTextVisible(false);
        setFixedHeight(6);
        auto policy = sizePolicy();
        policy.setRetainSizeWhenHidden(true);
        setSizePolicy(policy);
        hide();
    }

    void showShare(double done)
    {
        setValue(static_cast<int>(done * maximum()));
        show();
    }
};

} // namespace ratescope
