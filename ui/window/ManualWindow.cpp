#include "ui/window/ManualWindow.h"

#include "ui/theme/Controls.h"
#include "ui/theme/Theme.h"

#include <QDesktopServices>
#include <QFile>
#include <QHBoxLayout>
#include <QListWidget>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace ratescope {
namespace {

constexpr auto readmeUrl = "qrc:/manual/README.md";

QString markdownAt(const QUrl& page)
{
    QFile file(":" + page.path());
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

/// As links in Markdown spell a heading.
QString anchorOf(const QString& heading)
{
    static const QRegularExpression punctuation(R"([^\w -])");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

/// Qt sets Markdown with no room around headings or in tables, and pictures at full size.
void typeset(QTextDocument& document, double pictureWidth)
{
    QTextCursor whole(&document);
    whole.beginEditBlock();
    for (auto block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        auto format = block.blockFormat();
        format.setLineHeight(2, QTextBlockFormat::LineDistanceHeight);
        if (format.headingLevel() > 0) {
            format.setTopMargin(2 * gap);
            format.setBottomMargin(gap);
        }
        cursor.setBlockFormat(format);
        cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
        if (auto picture = cursor.charFormat().toImageFormat(); picture.isValid()) {
            picture.setWidth(pictureWidth);
            cursor.setCharFormat(picture);
        }
    }
    for (auto* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            auto format = table->format();
            format.setBorderCollapse(true);
            format.setBorderBrush(theme().line);
            format.setCellPadding(5);
            format.setCellSpacing(0);
            format.setTopMargin(gap);
            format.setBottomMargin(gap);
            table->setFormat(format);
        }
    }
    whole.endEditBlock();
}

} // namespace

ManualWindow::ManualWindow(QWidget* parent)
    : QDialog(parent), contents_(new QListWidget), text_(new QTextBrowser)
{
    setObjectName("manualWindow");
    setWindowTitle("RateScope manual");
    resize(1040, 660);
    contents_->setObjectName("manualContents");
    contents_->setAccessibleName("Contents");
    contents_->setFixedWidth(fontMetrics().averageCharWidth() * 30);
    contents_->setSpacing(3);
    text_->setObjectName("manualText");
    text_->setAccessibleName("Page of the manual");
    text_->setOpenLinks(false);
    text_->document()->setDocumentMargin(2 * gap);
    auto* row = new QHBoxLayout(this);
    row->addWidget(contents_);
    row->addWidget(text_, 1);

    connect(text_, &QTextBrowser::anchorClicked, this, &ManualWindow::follow);
    connect(contents_, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* item) { showPage(item->data(Qt::UserRole).toUrl()); });
    listPages();
    contents_->setCurrentRow(0);
}

void ManualWindow::listPages()
{
    // The rows of the README's table of pages.
    static const QRegularExpression row(R"(^\| \[([^\]]+)\]\(([^)]+\.md)\))",
                                        QRegularExpression::MultilineOption);
    const QUrl readme(readmeUrl);
    for (const auto& match : row.globalMatch(markdownAt(readme))) {
        (new QListWidgetItem(match.captured(1), contents_))
            ->setData(Qt::UserRole, readme.resolved(QUrl(match.captured(2))));
    }
}

void ManualWindow::follow(const QUrl& link)
{
    if (!link.isRelative()) {
        QDesktopServices::openUrl(link);
        return;
    }
    const auto page = page_.resolved(link).adjusted(QUrl::RemoveFragment);
    for (int row = 0; row < contents_->count(); ++row) {
        if (contents_->item(row)->data(Qt::UserRole) == page)
            contents_->setCurrentRow(row);
    }
    showPage(page);
    for (auto block = text_->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == link.fragment()) {
            // From below, so that the heading comes to rest at the top.
            text_->moveCursor(QTextCursor::End);
            text_->setTextCursor(QTextCursor(block));
        }
    }
}

void ManualWindow::showPage(const QUrl& page)
{
    const auto markdown = markdownAt(page);
    if (markdown.isEmpty() || std::exchange(page_, page) == page)
        return;
    text_->document()->setBaseUrl(page);
    text_->setMarkdown(markdown);
    typeset(*text_->document(), width() - contents_->width() - 10 * gap);
}

} // namespace ratescope
