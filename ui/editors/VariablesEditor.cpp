#include "ui/editors/VariablesEditor.h"

#include "ui/editors/FieldTable.h"
#include "ui/editors/SettingField.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QInputDialog>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace ratescope {
namespace {

/// `of` gives a profile's set of variables, or null if it has none at the moment.
template <class Of>
FieldTable::Binding variablesBinding(const QString& title, Of of)
{
    return {
        .title = title,
        .get =
            [of](const Profile& profile) {
                Fields fields;
                if (const auto* variables = of(profile)) {
                    for (const auto& [name, value] : *variables)
                        fields.push_back({name, value});
                }
                return fields;
            },
        .set =
            [of](Profile& profile, const Fields& fields) {
                auto& variables = *of(profile);
                variables.clear();
                for (const auto& field : fields)
                    variables[std::string(trimmed(field.name))] = field.value;
            },
        .hasSwitches = false,
        .check =
            [](const Field& field) {
                return isVariableName(trimmed(field.name))
                           ? ""
                           : "a name is a letter, then letters, digits, _ . or -";
            },
    };
}

} // namespace

VariablesEditor::VariablesEditor(ProfileDocument& document)
    : document_(document), environment_(new QComboBox), remove_(new QToolButton),
      overrides_(new FieldTable(
          document, variablesBinding("Environment variables", [](auto& profile) {
              const auto chosen = profile.environments.find(profile.environment);
              return chosen == profile.environments.end() ? nullptr : &chosen->second;
          })))
{
    environment_->setObjectName("environment");
    environment_->setAccessibleName("Environment");
    environment_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* add = new QToolButton;
    add->setText("New…");
    add->setAccessibleName("New environment");
    remove_->setText("Remove");
    remove_->setAccessibleName("Remove this environment");
    auto* secrets = new QPushButton("Enter secrets…");
    secrets->setObjectName("enterSecrets");

    auto* row = new QHBoxLayout;
    row->addWidget(ignoringWheel(environment_), 1);
    row->addWidget(add);
    row->addWidget(remove_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(paragraph("Write {{name}} in the URL, headers or body. Each call also has "
                                "{{$call}}, {{$guid}} and {{$timestamp}}.",
                                TextRole::Muted));
    column->addWidget(new FieldTable(
        document, variablesBinding("Variables", [](auto& profile) { return &profile.variables; })));
    column->addLayout(row);
    column->addWidget(overrides_);
    column->addWidget(secrets, 0, Qt::AlignLeft);

    connect(environment_, &QComboBox::activated, this, [this] {
        document_.edit("Environment", [&](Profile& profile) {
            profile.environment = environment_->currentData().toString().toStdString();
        });
        document_.endStep();
    });
    connect(add, &QToolButton::clicked, this, &VariablesEditor::addEnvironment);
    connect(remove_, &QToolButton::clicked, this, [this] {
        document_.edit("Remove environment", [](Profile& profile) {
            profile.environments.erase(std::exchange(profile.environment, {}));
        });
        document_.endStep();
    });
    connect(secrets, &QPushButton::clicked, this, &VariablesEditor::secretsRequested);
    connect(&document_, &ProfileDocument::changed, this, &VariablesEditor::refresh);
    refresh();
}

void VariablesEditor::addEnvironment()
{
    const auto name = QInputDialog::getText(this, "New environment", "Name, such as staging:")
                          .trimmed()
                          .toStdString();
    if (name.empty())
        return;
    document_.edit("New environment", [&](Profile& profile) {
        profile.environments.try_emplace(profile.environment = name);
    });
    document_.endStep();
}

void VariablesEditor::refresh()
{
    const auto& profile = document_.profile();
    environment_->clear();
    environment_->addItem("No environment", QString());
    for (const auto& environment : profile.environments)
        environment_->addItem(qt(environment.first), qt(environment.first));
    environment_->setCurrentIndex(std::max(environment_->findData(qt(profile.environment)), 0));
    const bool chosen = profile.environments.contains(profile.environment);
    remove_->setEnabled(chosen);
    overrides_->setVisible(chosen);
}

} // namespace ratescope
