#include "ui/exchange/CodePane.h"

#include "ui/theme/Controls.h"
#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

namespace ratescope {

CodePane::CodePane(const QStringList& languages)
    : language_(new QComboBox), about_(paragraph({}, TextRole::Muted)),
      view_(new CodeView("Code", CodeView::Access::Read))
{
    language_->setObjectName("codeLanguage");
    language_->setAccessibleName("Language");
    language_->addItems(languages);
    about_->setObjectName("aboutCode");
    connect(language_, &QComboBox::currentIndexChanged, this, &CodePane::codeWanted);

    auto* row = new QHBoxLayout;
    row->addWidget(language_);
    row->addWidget(about_, 1);
    row->addWidget(view_->tools());
    row->addWidget(buttonFor({"Save code…", [this] { Q_EMIT saveRequested(); }}));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(row);
    column->addWidget(view_, 1);
}

int CodePane::language() const
{
    return language_->currentIndex();
}

void CodePane::setLanguage(int language)
{
    language_->setCurrentIndex(language);
}

void CodePane::showCode(std::string_view code, CodeView::Language colours, const QString& about)
{
    view_->setLanguage(colours);
    view_->setText(code);
    about_->setText(about);
}

} // namespace ratescope
