#include "ui/exchange/CodePane.h"

#include "ui/theme/Controls.h"
#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>

namespace ratescope {

CodePane::CodePane(const QStringList& languages)
    : language_(new QComboBox), about_(paragraph({}, TextRole::Muted)), view_(new QPlainTextEdit)
{
    language_->setObjectName("codeLanguage");
    language_->setAccessibleName("Language");
    language_->addItems(languages);
    about_->setObjectName("aboutCode");
    view_->setObjectName("code");
    view_->setAccessibleName("Code");
    view_->setReadOnly(true);
    view_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    connect(language_, &QComboBox::currentIndexChanged, this, &CodePane::codeWanted);

    auto* row = new QHBoxLayout;
    row->addWidget(language_);
    row->addWidget(about_, 1);
    row->addWidget(buttonFor({"Copy code", [this] { Q_EMIT copyRequested(); }}));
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

void CodePane::showCode(const QString& code, const QString& about)
{
    view_->setPlainText(code);
    about_->setText(about);
}

} // namespace ratescope
