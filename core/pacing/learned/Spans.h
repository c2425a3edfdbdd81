#pragma once

#include "core/base/Time.h"

#include <array>

namespace ratescope::learned {

/// A length of time that people give a window or a lock-out, and how often they do.
struct RoundSpan {
    Duration length;
    double share;
};

inline constexpr std::array<RoundSpan, 34> roundSpans{{
    {100ms, 0.005}, {200ms, 0.003}, {500ms, 0.012}, {1s, 0.23},   {1500ms, 0.005}, {2s, 0.09},
    {3s, 0.05},     {4s, 0.035},    {5s, 0.075},    {6s, 0.025},  {7s, 0.015},     {8s, 0.015},
    {9s, 0.007},    {10s, 0.09},    {11s, 0.004},   {12s, 0.01},  {13s, 0.004},    {14s, 0.004},
    {15s, 0.025},   {16s, 0.004},   {18s, 0.004},   {20s, 0.025}, {25s, 0.006},    {30s, 0.035},
    {40s, 0.006},   {45s, 0.006},   {50s, 0.004},   {1min, 0.14}, {90s, 0.003},    {2min, 0.01},
    {5min, 0.015},  {15min, 0.013}, {1h, 0.015},    {24h, 0.01},
}};

/// Of all spans, those that are round.
inline constexpr double roundShare = 0.75;

/// The share of the other spans that are shorter than this. They are spread widely about 3 s.
double oddSpansUnder(double seconds);
/// The share of all spans that are longer than `shortest` and no longer than `longest`.
double spansBetween(Duration shortest, Duration longest);

} // namespace ratescope::learned
