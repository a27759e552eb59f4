#include "net/kerberos.h"

#include <array>
#include <cstdlib>
#include <mutex>

#include <gssapi/gssapi.h>
#include <gssapi/gssapi_ext.h>
#include <gssapi/gssapi_krb5.h>
#include <krb5.h>
#include <netdb.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/strings.h"

namespace ladle::net {
namespace {

constexpr std::string_view kHowToLogIn =
    "run kinit, or name a keytab under [kerberos] in settings.toml";

std::optional<Keytab> chosen_keytab;

template <auto Release>
struct Releaser {
  template <typename Handle>
  void operator()(Handle handle) const {
    OM_uint32 ignored = 0;
    Release(&ignored, &handle);
  }
};
using Name = std::unique_ptr<gss_name_struct, Releaser<gss_release_name>>;
using Credential = std::unique_ptr<gss_cred_id_struct, Releaser<gss_release_cred>>;

gss_buffer_desc BufferOf(std::string_view bytes) {
  return {bytes.size(), const_cast<char*>(bytes.data())};
}

std::string Release(gss_buffer_desc& buffer) {
  std::string bytes(std::string_view(static_cast<const char*>(buffer.value), buffer.length));
  OM_uint32 ignored = 0;
  gss_release_buffer(&ignored, &buffer);
  return bytes;
}

// What a call of GSSAPI came to.
struct Outcome {
  OM_uint32 major = 0;
  OM_uint32 minor = 0;

  bool failed() const { return GSS_ERROR(major) != 0; }
  krb5_error_code code() const { return static_cast<krb5_error_code>(minor); }
  bool expired() const {
    return major == GSS_S_CREDENTIALS_EXPIRED || code() == KRB5KRB_AP_ERR_TKT_EXPIRED;
  }
  std::string words() const {
    OM_uint32 ignored = 0;
    OM_uint32 position = 0;
    gss_buffer_desc text = {};
    gss_display_status(&ignored, minor != 0 ? minor : major,
                       minor != 0 ? GSS_C_MECH_CODE : GSS_C_GSS_CODE, GSS_C_NO_OID, &position,
                       &text);
    return Release(text).c_str();  // NOLINT(readability-redundant-string-cstr): it may end in NUL.
  }
};

Status Expired() { return Error("the Kerberos ticket has expired; {}", kHowToLogIn); }

Result<Name> Import(std::string_view principal) {
  gss_buffer_desc text = BufferOf(principal);
  gss_name_t name = nullptr;
  Outcome outcome;
  outcome.major = gss_import_name(&outcome.minor, &text, GSS_KRB5_NT_PRINCIPAL_NAME, &name);
  if (outcome.failed())
    return Error("{} is no Kerberos principal: {}", Shown(principal), outcome.words());
  return Name(name);
}

std::string CacheOf(const Keytab& keytab) {
  return fmt::format("MEMORY:ladle {} {}", keytab.principal, keytab.file.native());
}

Result<Credential> FromKeytab(const Keytab& keytab) {
  const std::string file = keytab.file.native();
  if (access(file.c_str(), R_OK) != 0) return SystemError("cannot read the keytab " + file);
  Name name;
  if (!keytab.principal.empty()) {
    ARROW_ASSIGN_OR_RAISE(name, Import(keytab.principal));
  }
  const std::string cache = CacheOf(keytab);
  const std::string source = "FILE:" + file;
  std::array<gss_key_value_element_desc, 2> places = {
      {{"client_keytab", source.c_str()}, {"ccache", cache.c_str()}}};
  const gss_key_value_set_desc store = {places.size(), places.data()};
  gss_cred_id_t found = nullptr;
  OM_uint32 seconds = 0;  // Asking for them makes the library get the ticket now.
  Outcome outcome;
  outcome.major =
      gss_acquire_cred_from(&outcome.minor, name.get(), GSS_C_INDEFINITE, gss_mech_set_krb5,
                            GSS_C_INITIATE, &store, &found, nullptr, &seconds);
  if (!outcome.failed()) return Credential(found);
  const bool lacks_key = outcome.code() == KRB5_CC_NOTFOUND || outcome.code() == KRB5_FCC_NOFILE;
  return Error("cannot log in to Kerberos{}{} with the keytab {}: {}; check it with klist -k",
               name ? " as " : "", keytab.principal, file,
               lacks_key ? "it has no such key" : outcome.words());
}

Result<Credential> FromCache() {
  gss_cred_id_t found = nullptr;
  OM_uint32 seconds = 0;
  Outcome outcome;
  outcome.major = gss_acquire_cred(&outcome.minor, nullptr, GSS_C_INDEFINITE, gss_mech_set_krb5,
                                   GSS_C_INITIATE, &found, nullptr, &seconds);
  Credential credential(found);
  if (outcome.expired() || (!outcome.failed() && seconds == 0)) return Expired();
  if (!outcome.failed()) return credential;
  return Error("there is no Kerberos ticket: {}; {}", outcome.words(), kHowToLogIn);
}

Result<Credential> LogIn(const std::optional<Keytab>& keytab) {
  // Two threads would fill one cache at once.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (keytab) return FromKeytab(*keytab);
  return chosen_keytab ? FromKeytab(*chosen_keytab) : FromCache();
}

std::string CanonicalName(const std::string& host) {
  addrinfo wanted = {};
  wanted.ai_flags = AI_CANONNAME;
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &wanted, &found) != 0) return host;
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(found, freeaddrinfo);
  const bool is_address =
      host.find_first_not_of("0123456789.") == host.npos || host.find(':') != host.npos;
  std::array<char, NI_MAXHOST> name = {};
  if (is_address && getnameinfo(found->ai_addr, found->ai_addrlen, name.data(), name.size(),
                                nullptr, 0, NI_NAMEREQD) == 0) {
    return name.data();
  }
  return found->ai_canonname != nullptr ? found->ai_canonname : host;
}

class Context final : public KerberosContext {
 public:
  Context(std::string service, Name name, Credential credential)
      : service_(std::move(service)), name_(std::move(name)), credential_(std::move(credential)) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() override {
    OM_uint32 ignored = 0;
    if (context_ != nullptr) gss_delete_sec_context(&ignored, &context_, nullptr);
  }

  Result<std::string> Step(std::string_view token) override {
    constexpr OM_uint32 kWanted =
        GSS_C_MUTUAL_FLAG | GSS_C_SEQUENCE_FLAG | GSS_C_INTEG_FLAG | GSS_C_CONF_FLAG;
    gss_buffer_desc input = BufferOf(token);
    gss_buffer_desc output = {};
    Outcome outcome;
    outcome.major = gss_init_sec_context(&outcome.minor, credential_.get(), &context_, name_.get(),
                                         gss_mech_krb5, kWanted, 0, GSS_C_NO_CHANNEL_BINDINGS,
                                         &input, nullptr, &output, nullptr, nullptr);
    std::string next = Release(output);
    established_ = outcome.major == GSS_S_COMPLETE;
    if (!outcome.failed()) return next;
    if (outcome.expired()) return Expired();
    if (outcome.code() == KRB5KDC_ERR_S_PRINCIPAL_UNKNOWN) {
      return Error(
          "Kerberos knows no service {}; check the principal, and use the host's name as it is "
          "there",
          service_);
    }
    return Error("Kerberos gives no access to {}: {}; check the principal and krb5.conf", service_,
                 outcome.words());
  }

  bool established() const override { return established_; }

  Result<std::string> Wrap(std::string_view message, bool secretly) override {
    gss_buffer_desc input = BufferOf(message);
    gss_buffer_desc output = {};
    Outcome outcome;
    outcome.major =
        gss_wrap(&outcome.minor, context_, secretly, GSS_C_QOP_DEFAULT, &input, nullptr, &output);
    if (outcome.failed()) return Error("Kerberos cannot protect a message: {}", outcome.words());
    return Release(output);
  }

  Result<std::string> Unwrap(std::string_view message, bool secretly) override {
    gss_buffer_desc input = BufferOf(message);
    gss_buffer_desc output = {};
    int encrypted = 0;
    Outcome outcome;
    outcome.major = gss_unwrap(&outcome.minor, context_, &input, &output, &encrypted, nullptr);
    std::string plain = Release(output);
    if (outcome.major != GSS_S_COMPLETE)
      return Status::IOError("a message was changed on its way: ", outcome.words());
    if (secretly && encrypted == 0) return Status::IOError("a message came unencrypted");
    return plain;
  }

 private:
  std::string service_;
  Name name_;
  Credential credential_;
  gss_ctx_id_t context_ = nullptr;
  bool established_ = false;
};

}  // namespace

void ChooseKeytab(const Keytab& keytab) {
  if (keytab.file.empty() || chosen_keytab) return;
  chosen_keytab = keytab;
  SetEnvironmentVariable("KRB5_CLIENT_KTNAME", "FILE:" + keytab.file.native());
  SetEnvironmentVariable("KRB5CCNAME", CacheOf(keytab));
}

Result<std::string> LogInToKerberos() {
  ARROW_ASSIGN_OR_RAISE(const Credential credential, LogIn(std::nullopt));
  gss_name_t found = nullptr;
  OM_uint32 ignored = 0;
  gss_inquire_cred(&ignored, credential.get(), &found, nullptr, nullptr, nullptr);
  const Name name(found);
  gss_buffer_desc text = {};
  gss_display_name(&ignored, name.get(), &text, nullptr);
  return Release(text);
}

std::string ServicePrincipal(std::string_view pattern, const std::string& host) {
  constexpr std::string_view kMark = "/_HOST";
  std::string principal(pattern);
  const size_t realm = std::min(pattern.find('@'), pattern.size());
  if (!pattern.substr(0, realm).ends_with(kMark)) return principal;
  return principal.replace(realm - kMark.size(), kMark.size(), "/" + ToLower(CanonicalName(host)));
}

Status CheckKerberosService(const std::string& service) {
  ARROW_ASSIGN_OR_RAISE(const auto context, KerberosContext::Start(service, std::nullopt));
  return context->Step("").status();
}

Result<std::unique_ptr<KerberosContext>> KerberosContext::Start(
    const std::string& service, const std::optional<Keytab>& keytab) {
  ARROW_ASSIGN_OR_RAISE(Credential credential, LogIn(keytab));
  ARROW_ASSIGN_OR_RAISE(Name name, Import(service));
  return std::make_unique<Context>(service, std::move(name), std::move(credential));
}

}  // namespace ladle::net
