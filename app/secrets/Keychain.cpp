#include "app/secrets/Keychain.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonObject>

#include <qt6keychain/keychain.h>

namespace ratescope {
namespace {

template <class Job>
Job* jobFor(const QString& profilePath)
{
    auto* job = new Job("RateScope");
    job->setKey(QFileInfo(profilePath).canonicalFilePath());
    job->setInsecureFallback(false);
    return job;
}

} // namespace

void readSecrets(const QString& profilePath, QObject* context,
                 const std::function<void(std::optional<Secrets>)>& done)
{
    auto* job = jobFor<QKeychain::ReadPasswordJob>(profilePath);
    QObject::connect(job, &QKeychain::Job::finished, context, [job, done] {
        // A missing service shows up under several error codes, so only these two are trusted.
        if (job->error() != QKeychain::NoError && job->error() != QKeychain::EntryNotFound)
            return done(std::nullopt);
        Secrets secrets;
        const auto entry = QJsonDocument::fromJson(job->textData().toUtf8()).object();
        for (auto secret = entry.begin(); secret != entry.end(); ++secret)
            secrets[secret.key().toStdString()] = secret->toString().toStdString();
        done(secrets);
    });
    job->start();
}

void storeSecrets(const QString& profilePath, const Secrets& secrets, QObject* context,
                  const std::function<void(bool stored)>& done)
{
    readSecrets(profilePath, context, [=](const std::optional<Secrets>& stored) {
        if (!stored)
            return done(false);
        QJsonObject entry;
        for (const auto* set : {&*stored, &secrets}) {
            for (const auto& [name, value] : *set)
                entry[QString::fromStdString(name)] = QString::fromStdString(value);
        }
        auto* job = jobFor<QKeychain::WritePasswordJob>(profilePath);
        job->setTextData(QString::fromUtf8(QJsonDocument(entry).toJson(QJsonDocument::Compact)));
        QObject::connect(job, &QKeychain::Job::finished, context,
                         [job, done] { done(job->error() == QKeychain::NoError); });
        job->start();
    });
}

} // namespace ratescope
