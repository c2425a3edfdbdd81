#pragma once

#include <QImage>

class QWidget;

namespace ratescope {

/// A chart, or a stack of them, at twice the screen's resolution.
QImage chartImage(QWidget& charts);
QByteArray chartPng(QWidget& charts);
QByteArray chartSvg(QWidget& charts);

} // namespace ratescope
