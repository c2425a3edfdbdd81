#pragma once

#include "core/probe/ProbeFindings.h"

#include <QWidget>

namespace ratescope {

/// A row for each algorithm: ruled out, or a bar over the rates that it could still have.
class CandidateList final : public QWidget {
public:
    CandidateList();

    /// Before any evidence, every algorithm is open.
    void reset();
    void setCandidates(const std::vector<Candidate>& candidates);

    /// Leaves only the algorithms of these.
    void setFound(const std::vector<ProbedLimit>& limits);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void finishEntries(const QStringList& lines, std::optional<Rate> centre);

    struct Entry {
        bool open = true;
        Range rate = Range::nothing();
        QString text;
    };

    std::array<Entry, namesOf(Algorithm{}).size()> entries_;
    /// The rates at the two ends of the bars, which are on a logarithmic scale.
    Range scale_{0.1, 1000};
};

} // namespace ratescope
