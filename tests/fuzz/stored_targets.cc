// The files of settings, secrets and records that Hadoop, Sqoop and other hosts leave.
#include <openssl/sha.h>

#include "base/big_endian.h"
#include "base/settings.h"
#include "cli/sqoop/credential_store.h"
#include "cli/sqoop/java_class.h"
#include "cli/sqoop/login_flags.h"
#include "fs/claim.h"
#include "fs/file_step.h"
#include "fs/hadoop_values.h"
#include "fs/local.h"
#include "jobs/sqoop_metastore.h"
#include "net/trust_store.h"
#include "tests/fuzz/target.h"

namespace ladle::fuzz {
namespace {

using namespace std::string_literals;

std::string Put(const ScratchHome& scratch, const std::string& name, std::string_view content) {
  std::filesystem::remove(scratch.folder() / name);
  return scratch.Write(name, content);
}

// After its length in two bytes.
std::string Short(std::string_view text) { return WithLength(text).substr(2); }

Status HadoopXml(std::string_view input, const ScratchHome& scratch) {
  for (size_t at = 0; (at = input.find("href", at)) != input.npos; ++at) {
    const std::string_view link = input.substr(at);
    if (!link.starts_with("href='site'") && !link.starts_with("href='none'"))
      return Error("it might include a file outside the folder");
  }
  Properties properties;
  ARROW_RETURN_NOT_OK(ReadHadoopConfiguration(Put(scratch, "site", input), properties));
  properties = ExpandVariables(properties, "ann");
  for (const auto& [name, value] : properties) {
    ListOf(properties, name);
    std::ignore = NumberOf(properties, name, 0);
    std::ignore = DurationOf(properties, name, {});
  }
  std::ignore = FailoverPatience(properties);
  std::ignore = ConnectPatience(properties);
  return UmaskOf(properties).status();
}

Status JavaProperties(std::string_view input, const ScratchHome& scratch) {
  return sqoop::ReadParameters(Put(scratch, "parameters", input)).status();
}

// All of the store but the digest that ends it. Its entry is not a password's, which is a verdict.
std::string JceksSeed() {
  const std::string parameters = "\x30\x0D\x04\x08saltsalt\x02\x01\x14";
  return "\xCE\xCE\xCE\xCE" + BigEndian(2) + BigEndian(1) + BigEndian(3) + Short("db") +
         "[B\xAC\xF3\x17\xF8\x06\x08\x54\xE0\x02\0\0\x78\x70"s + WithLength(parameters) +
         "uq\0~\0\3"s + WithLength("sixteen bytes...");
}

Status CredentialStore(std::string_view input, const ScratchHome& scratch) {
  const std::string signed_part = "\0n\0o\0n\0eMighty Aphrodite"s.append(input);
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest;
  SHA1(reinterpret_cast<const unsigned char*>(signed_part.data()), signed_part.size(),
       digest.data());
  const std::string file =
      Put(scratch, "store", std::string(input).append(digest.begin(), digest.end()));
  const sqoop::Options options = {
      .properties = {{"hadoop.security.credential.provider.path", "jceks://file" + file}}};
  const FileSystems file_systems = Must(FileSystems::Open(Must(Settings::Load())));
  const Status found = sqoop::PasswordOfAlias("db", options, file_systems).status();
  return found.message().find("cannot be decrypted") != std::string::npos ? Status::OK() : found;
}

std::string JksSeed() {
  const std::string head = Short("alias") + std::string(8, '\0');
  const std::string certificate = Short("X.509") + WithLength("certificate");
  return "\xFE\xED\xFE\xED" + BigEndian(2) + BigEndian(2) + BigEndian(2) + head + certificate +
         BigEndian(1) + head + WithLength("key") + BigEndian(2) + certificate + certificate;
}

Status TrustStore(std::string_view input, const ScratchHome& scratch) {
  return net::ReadTrustStore(Put(scratch, "trust", input), {}).status();
}

Status Metastore(std::string_view input, const ScratchHome&) {
  SqoopJobs jobs;
  return ReplayHsqldb(input, jobs);
}

// A zip file with the one entry, which is not compressed.
std::string JarOf(std::string_view compiled) {
  const auto little = [](uint32_t number) { return BigEndian(__builtin_bswap32(number)); };
  const std::string name = "T.class";
  const std::string sizes = little(compiled.size()) + little(compiled.size()) + little(name.size());
  const std::string entry = "PK\3\4" + std::string(14, '\0') + sizes + name + std::string(compiled);
  return entry + "PK\1\2" + std::string(16, '\0') + sizes + std::string(14, '\0') + name +
         "PK\5\6" + std::string(12, '\0') + little(entry.size()) + "\0\0"s;
}

// One column, and the statements that set the delimiters and a null string.
std::string ClassSeed() {
  const auto text = [](std::string_view utf8) { return "\1" + Short(utf8); };
  const auto field = [&](std::string_view name, char index) {
    return text(name) + "\x0C\0"s + index + "\0\0\x09\0\0\0"s + static_cast<char>(index + 1);
  };
  const std::string pool = field("id", 1) + field("__outputDelimiters", 4) +
                           field("__inputDelimiters", 7) + text("Ljava/lang/Long;") + "\x08\0\1"s;
  const std::string delimiters = "\x59\x10,\x10\n\3\3\3\xB7\0\1\xB3\0"s;
  return "\xCA\xFE\xBA\xBE\0\0\0\x34\0\x0C"s + pool + std::string(8, '\0') +
         "\0\1\0\2\0\1\0\x0A\0\0"s + delimiters + "\6" + delimiters + "\x09" +
         "\xB4\0\3\xC7\0\0\x12\x0B"s;
}

// The first byte tells a class from a whole jar.
Status Jar(std::string_view input, const ScratchHome&) {
  const bool is_class = TakeByte(input) % 2 == 0;
  return sqoop::ReadJavaClass(is_class ? JarOf(input) : std::string(input), "T").status();
}

// What is kept beside a target on a server: a commit's claim, and its steps.
Status CommitRecord(std::string_view input, const ScratchHome& scratch) {
  const std::string path = Put(scratch, "claim", input);
  const Location file = {LocalFileSystem(), path, "file:" + path};
  const Claim claim = *Must(Claim::Read(file));
  Require(claim.desk().Parent().url == file.Parent().url);
  if (!input.starts_with('[')) return Status::OK();

  const auto resolve = [&](const std::string& name) { return file.Child(name); };
  const auto list = nlohmann::json::parse(input, nullptr, /*allow_exceptions=*/false);
  ARROW_ASSIGN_OR_RAISE(const auto steps, FileStepsOf(list, resolve));
  const nlohmann::json stored = ToJson(steps, file.Child("").url);
  Require(ToJson(Must(FileStepsOf(stored, resolve)), file.Child("").url) == stored);
  return Status::OK();
}

}  // namespace

Targets StoredTargets() {
  return {
      {"hadoop_xml", Written({R"(<?xml version="1.0"?><configuration>
         <property><name>a</name><value>${b}, ${env.NO_SUCH:-c}</value><final>true</final></property>
         <property name="b" value="64m"/><property name="fs.permissions.umask-mode" value="022"/>
         <property name="dfs.client.failover.max.attempts" value="15"/>
         <property name="dfs.client.failover.sleep.base.millis" value="5s"/>
         <property name="ipc.client.connect.max.retries" value="10"/>
         <xi:include href='none'><xi:fallback><property name="d" value="${user.name}"/></xi:fallback>
         </xi:include></configuration>)"}),
       HadoopXml},
      {"java_properties", Written({"# c\na=b\\\n  c\nd : \\u00e9\\t\n! e\nf g\r\n"}),
       JavaProperties},
      {"credential_stores", Written({JceksSeed()}), CredentialStore},
      {"trust_stores", Written({JksSeed()}), TrustStore},
      {"sqoop_metastore",
       Written({"CREATE MEMORY TABLE SQOOP_SESSIONS(JOB_NAME VARCHAR(64) NOT NULL)\n"
                "INSERT INTO SQOOP_SESSIONS VALUES('j','a','it''s \\ud83d\\ude00','SqoopOptions')\n"
                "/*C2*/SET AUTOCOMMIT FALSE\nDELETE FROM SQOOP_SESSIONS WHERE JOB_NAME='j' AND "
                "PROPNAME='a' AND PROPVAL IS NULL AND PROPCLASS='config'\nCOMMIT\nROLLBACK\n"}),
       Metastore},
      {"jars", Written({Choosing(0, ClassSeed()), Choosing(1, JarOf(ClassSeed()))}), Jar},
      {"commit_records",
       Written({"host-1-run\n.ladle-staging-run\n", "\xFF\xFE is garbage, to be taken over",
                R"([{"kind":"replace","from":"s/a","to":"t","inode":7},{"kind":"remove","path":"u"},
                    {"kind":"append","from":"s/b","to":"t","base_name":"part","shift":-2}])"}),
       CommitRecord}};
}

}  // namespace ladle::fuzz
