#include "ui/editors/BodyEditor.h"

#include "core/base/Json.h"
#include "core/base/JsonLayout.h"
#include "ui/editors/CodeView.h"
#include "ui/editors/FieldTable.h"
#include "ui/editors/LockButton.h"
#include "ui/editors/Sections.h"
#include "ui/editors/SettingField.h"
#include "ui/theme/Controls.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QComboBox>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace ratescope {
namespace {

/// Only a warning: sending broken JSON can be the point of a test.
QString jsonWarning(const Body& body)
{
    constexpr std::size_t largestChecked = 1 << 18;
    if (body.kind != BodyKind::Json || trimmed(body.text).empty() ||
        body.text.size() > largestChecked)
        return {};
    try {
        parseJson(substituted(body.text, Syntax::Plain,
                              [](std::string_view) { return std::string("1"); }));
        return {};
    } catch (const InputError& error) {
        return error.what();
    }
}

/// The editor lays out the whole of a line at each key, which takes about 0.2 s for a megabyte.
bool hasSlowLine(std::string_view text)
{
    constexpr std::size_t longestQuickLine = 1 << 18;
    while (text.size() > longestQuickLine) {
        const auto end = text.rfind('\n', longestQuickLine);
        if (end == std::string_view::npos)
            return true;
        text.remove_prefix(end + 1);
    }
    return false;
}

} // namespace

BodyEditor::BodyEditor(ProfileDocument& document)
    : document_(document), kind_(new QComboBox),
      text_(new CodeView("Body text", CodeView::Access::Edit)),
      warning_(paragraph({}, TextRole::Problem)), longLine_(paragraph({}, TextRole::Muted)),
      breakLines_(buttonFor({"Break into lines",
                             [this] {
                                 document_.endStep();
                                 editBody([](Body& body) { body.text = indentedJson(body.text); });
                                 document_.endStep();
                                 text_->setFocus();
                             }})),
      locks_(new LockList(document, TextOwner::Body, "Body")),
      fields_(new FieldTable(
          document,
          {"Body fields", [&document](const Profile& p) { return document.shownIn(p).body.fields; },
           [&document](Profile& p, const Fields& fields) {
               document.shownIn(p).body.fields = fields;
           }})),
      fileRow_(new QWidget), file_(new QLineEdit), others_(new ScrollingPanel),
      none_(new EmptyState(Icon::Edit))
{
    for (const auto& [input, name] :
         {std::pair<QWidget*, QString>(kind_, "Body type"), {file_, "Body file"}}) {
        input->setObjectName(name);
        input->setAccessibleName(name);
    }
    for (const auto name : namesOf(BodyKind{}))
        kind_->addItem(qt(name));
    auto* browse = new QToolButton;
    browse->setText("…");
    browse->setAccessibleName("Choose the body's file");
    auto* row = new QHBoxLayout(fileRow_);
    row->setContentsMargins({});
    row->addWidget(file_);
    row->addWidget(browse);

    auto* top = new QHBoxLayout;
    top->addWidget(ignoringWheel(kind_));
    top->addStretch();
    top->addWidget(text_->tools());
    others_->add(fields_);
    others_->add(fileRow_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 6, 0, 0);
    column->addLayout(top);
    for (auto* part : std::initializer_list<QWidget*>{text_, warning_, longLine_, breakLines_,
                                                      locks_, others_, none_})
        column->addWidget(part);
    column->setAlignment(breakLines_, Qt::AlignLeft);

    const auto writing = [this](BodyKind kind) {
        return [this, kind] {
            chooseKind(kind);
            text_->setFocus();
        };
    };
    none_->say("No body", "The list above also offers forms and files.",
               {{"Write JSON", writing(BodyKind::Json)}, {"Write text", writing(BodyKind::Text)}});
    connect(kind_, &QComboBox::activated, this,
            [this](int index) { chooseKind(static_cast<BodyKind>(index)); });
    connect(text_, &CodeView::edited, this,
            [this] { editBody([&](Body& body) { body.text = text_->text(); }); });
    connect(file_, &QLineEdit::textEdited, this, [this](const QString& path) {
        editBody([&](Body& body) { body.file = path.toStdString(); });
    });
    connect(browse, &QToolButton::clicked, this, [this] {
        if (const auto path = QFileDialog::getOpenFileName(this, "File to send"); !path.isEmpty())
            editBody([&](Body& body) { body.file = path.toStdString(); });
    });
    connect(&document_, &ProfileDocument::requestChanged, this, &BodyEditor::refresh);
    refresh();
}

void BodyEditor::chooseKind(BodyKind kind)
{
    editBody([&](Body& body) {
        body.kind = kind;
        body.isUntyped = false;
    });
    document_.endStep();
}

void BodyEditor::editBody(const std::function<void(Body&)>& change)
{
    document_.edit("Body", [&](Profile& profile) { change(document_.shownIn(profile).body); });
}

void BodyEditor::refresh()
{
    const auto& body = document_.request().body;
    kind_->setCurrentIndex(static_cast<int>(body.kind));
    text_->setLanguage(body.kind == BodyKind::Json           ? CodeView::Language::Json
                       : trimmed(body.text).starts_with('<') ? CodeView::Language::Markup
                                                             : CodeView::Language::Plain);
    text_->setText(body.text);
    if (file_->text() != qt(body.file))
        file_->setText(qt(body.file));
    const bool isText = body.kind == BodyKind::Text || body.kind == BodyKind::Json;
    for (auto* part : std::initializer_list<QWidget*>{text_, text_->tools(), locks_})
        part->setVisible(isText);
    none_->setVisible(body.kind == BodyKind::None);
    others_->setVisible(!isText && body.kind != BodyKind::None);
    fields_->setVisible(body.kind == BodyKind::Form || body.kind == BodyKind::Multipart);
    fields_->setOffersFiles(body.kind == BodyKind::Multipart);
    fileRow_->setVisible(body.kind == BodyKind::File);
    warning_->setText(jsonWarning(body));
    warning_->setVisible(!warning_->text().isEmpty());
    explainLongLine(body);
}

void BodyEditor::explainLongLine(const Body& body)
{
    const bool isSlow = !text_->isHidden() && hasSlowLine(body.text);
    const bool canBreak = isSlow && body.kind == BodyKind::Json && warning_->text().isEmpty() &&
                          !hasSlowLine(indentedJson(body.text));
    longLine_->setText(
        canBreak ? "So long a line makes typing slow. Line breaks cure that, and change no value."
                 : "So long a line makes typing slow. Such a body is better sent from a file.");
    longLine_->setVisible(isSlow);
    breakLines_->setVisible(canBreak);
}

} // namespace ratescope
