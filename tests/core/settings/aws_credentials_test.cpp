#include "core/measure/text.h"
#include "core/settings/aws_credentials.h"
#include "core/settings/aws_profile.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <QTemporaryDir>

#include <filesystem>
#include <fstream>

using namespace fg;
using namespace fg::test;

namespace {

using Variables = std::map<std::string, std::string>;

/// A home folder with the two files.
class Home {
public:
    explicit Home(const std::string& credentials, const std::string& config = "") : path_(folder_.path().toStdString())
    {
        std::filesystem::create_directory(path_ + "/.aws");
        std::ofstream(path_ + "/.aws/credentials") << credentials;
        std::ofstream(path_ + "/.aws/config") << config;
    }

    [[nodiscard]] VariableSource with(Variables variables) const
    {
        variables["HOME"] = path_;
        return [variables](const char* name) { return variables.contains(name) ? variables.at(name) : ""; };
    }

    /// "ACCESS SECRET TOKEN", or the error.
    [[nodiscard]] std::string keys(const Variables& variables = {}, std::string_view profile = {}) const
    {
        try {
            const AwsCredentials found = findAwsCredentials(profile, with(variables));
            return std::string(trim(found.accessKey + " " + found.secretKey + " " + found.sessionToken));
        } catch (const BadInput& error) {
            return error.what();
        }
    }

private:
    QTemporaryDir folder_;
    std::string path_;
};

std::string pair(const std::string& name)
{
    return "aws_access_key_id = " + name + "\naws_secret_access_key = " + name + "/s+=\n";
}

} // namespace

class AwsCredentialsTest : public QObject {
    Q_OBJECT

private slots:
    void theOrderIsThatOfTheAwsCommandLine()
    {
        const Home home("[default]\n" + pair("D") + "[lab]\n" + pair("L") + "aws_session_token = T\n",
                        "[profile lab]\n" + pair("X") + "[profile other]\n" + pair("O"));
        const Variables given{{"AWS_ACCESS_KEY_ID", "E"}, {"AWS_SECRET_ACCESS_KEY", "e\r"}, {"AWS_PROFILE", "lab"}};
        QCOMPARE(home.keys(), "D D/s+=");
        QCOMPARE(home.keys({{"AWS_PROFILE", "lab"}}), "L L/s+= T");
        QCOMPARE(home.keys(given), "E e");
        QCOMPARE(home.keys(given, "other"), "O O/s+=");
        QCOMPARE(home.keys({{"AWS_SESSION_TOKEN", "stale"}}), "D D/s+=");
        QCOMPARE(home.keys({{"AWS_SHARED_CREDENTIALS_FILE", "/dev/null"}}, "lab"), "X X/s+=");
        QCOMPARE(home.keys({{"AWS_SHARED_CREDENTIALS_FILE", "~/none"}, {"AWS_CONFIG_FILE", "~/.aws/credentials"}}),
                 "D D/s+=");
    }

    void theRegionAndTheAuthoritiesComeFromVariablesFirst()
    {
        const Home home("", "[default]\ns3 =\n  region = inner\nregion = eu-west-1\nca_bundle = /ca.pem\n");
        const auto defaults = [&](const Variables& variables) {
            const AwsDefaults found = findAwsDefaults({}, home.with(variables));
            return found.region + " " + found.caBundle;
        };
        QCOMPARE(defaults({}), "eu-west-1 /ca.pem");
        QCOMPARE(defaults({{"AWS_DEFAULT_REGION", "b"}, {"AWS_CA_BUNDLE", "/b"}}), "b /b");
        QCOMPARE(defaults({{"AWS_DEFAULT_REGION", "b"}, {"AWS_REGION", "a"}}), "a /ca.pem");
        QCOMPARE(defaults({{"AWS_PROFILE", "absent"}}), " ");
        VERIFY_CONTAINS(errorOf([&] { defaults({{"AWS_REGION", "a/b"}}); }), "is not a name like us-east-1");
    }

    void filesAreReadAsPeopleSaveThem()
    {
        const std::string clean = "[default]\n" + pair("K");
        std::string utf16 = "\xff\xfe";
        for (const char c : clean) {
            utf16 += {c, '\0'};
        }
        for (const std::string& text :
             {"\ufeff" + replaceAll(clean, "\n", "\r\n"), utf16, replaceAll(clean, " = ", "\u00a0=\t"),
              replaceAll(clean, "\n", "  # caf\xe9\n\n; note\n    "), replaceAll(clean, "default", " profile Default "),
              clean + clean + "[other]\nwhatever\n",
              std::string("[default]\nexport AWS_ACCESS_KEY_ID=\"K\"\nAws_Secret_Access_Key: 'K/s+='")}) {
            QCOMPARE(Home(text).keys(), "K K/s+=");
        }
    }

    void whatIsWrongIsNamedAndNeverQuoted()
    {
        const std::vector<std::pair<std::string, std::string>> cases{
            {"[default]\naws_access_key_id = A\nHIDDEN\n", "credentials:3: this line is not like"},
            {"[default]\n" + pair("HIDDEN") + "[HIDDEN\n", "credentials:4: the name of a profile lacks"},
            {"[default]\n" + pair("HIDDEN") + pair("HIDDEN2"), "credentials:4: the profile has this setting already"},
            {"[default]\naws_secret_access_key = HIDDEN\n", "lack aws_access_key_id"},
            {"[default]\n" + pair("HIDDEN KEY"), "are damaged"},
            {"[default]\n" + pair("HIDDEN") + "role_arn = HIDDEN\n", "by assuming a role"},
            {"[default]\nsso_session = HIDDEN\n", "aws configure export-credentials"},
            {"[default]\ncredential_process = echo HIDDEN\n", "from a program"},
            {pair("HIDDEN"), "has a profile \"default\""},
            {std::string(2'000'000, '#'), "longer than 1 MiB"}};
        for (const auto& [text, words] : cases) {
            const std::string said = Home(text).keys();
            VERIFY_CONTAINS(said, words);
            QCOMPARE(said.find("HIDDEN"), std::string::npos);
        }
        VERIFY_CONTAINS(Home("").keys({{"AWS_ACCESS_KEY_ID", "A"}}), "lack AWS_SECRET_ACCESS_KEY");
        VERIFY_CONTAINS(Home("").keys({{"AWS_CONFIG_FILE", "~/.aws"}}), "Is a directory");
        VERIFY_CONTAINS(errorOf<NoAwsCredentials>([] { findAwsCredentials({}, Home("").with({})); }),
                        "Set AWS_ACCESS_KEY_ID");
    }

    void aProfileIsUntouchedByWhatLiesInOthers()
    {
        QVERIFY(holds([](std::string before, std::string after) {
            std::erase(before, '[');
            std::erase(after, '[');
            const std::string text = "[a]\n" + before + "\n[p]\n" + pair("K") + "[b]\n" + after;
            const AwsProfile expected{{"aws_access_key_id", "K"}, {"aws_secret_access_key", "K/s+="}};
            RC_ASSERT(parseAwsProfile(text, "p", "file").value() == expected);
        }));
    }
};

QTEST_APPLESS_MAIN(AwsCredentialsTest)
#include "aws_credentials_test.moc"
