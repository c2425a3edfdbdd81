#include "ui/exchange/CodeDialog.h"

#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabWidget>
#include <QVBoxLayout>

namespace ratescope {

CodeDialog::CodeDialog(QWidget* parent, const Pages& pages, int first) : QDialog(parent)
{
    setWindowTitle("The profile as code");
    resize(940, 620);
    auto* tabs = new QTabWidget;
    for (const auto& [title, code] : pages) {
        auto* view = new QPlainTextEdit(code);
        view->setAccessibleName(title);
        view->setReadOnly(true);
        view->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        tabs->addTab(view, title);
    }
    tabs->setCurrentIndex(first);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    auto* copy = buttons->addButton("&Copy", QDialogButtonBox::ActionRole);
    auto* save = buttons->addButton("&Save…", QDialogButtonBox::ActionRole);
    copy->setObjectName("Copy code");
    save->setObjectName("Save code");
    copy->setDefault(true);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(tabs);
    layout->addWidget(buttons);

    connect(copy, &QPushButton::clicked, this, [this, tabs, pages] {
        QApplication::clipboard()->setText(
            pages[static_cast<std::size_t>(tabs->currentIndex())].second);
        accept();
    });
    connect(save, &QPushButton::clicked, this,
            [this, tabs] { Q_EMIT saveRequested(tabs->currentIndex()); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

} // namespace ratescope
