// Logging in to Kerberos, for every client in the process: Ladle's own, curl and the HDFS crate.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/keytab.h"
#include "base/status.h"

namespace ladle::net {

// Makes `keytab`, if it names a file, the identity of the process, whose tickets are then kept in
// memory. It only sets variables of the environment, so call it before there are threads.
void ChooseKeytab(const Keytab& keytab);

// Makes sure that the process has a ticket: from the chosen keytab, or else from the ticket cache
// or KRB5_CLIENT_KTNAME. Returns its principal. Call it before a library first uses GSSAPI, which
// then finds the ticket by default, and renews one from a keytab by itself. Thread-safe.
Result<std::string> LogInToKerberos();

// Replaces the _HOST of hive/_HOST@REALM with the host's canonical name.
std::string ServicePrincipal(std::string_view pattern, const std::string& host);

// Logs in, and gets a ticket for `service`, such as HTTP/nn1.example.com. It explains in plain
// words why a library could not.
Status CheckKerberosService(const std::string& service);

// The client's side of a conversation with one service.
class KerberosContext {
 public:
  // With a `keytab`, it acts as that identity and not as the process's.
  static Result<std::unique_ptr<KerberosContext>> Start(const std::string& service,
                                                        const std::optional<Keytab>& keytab);
  virtual ~KerberosContext() = default;

  // Takes the server's token, at first an empty one, and returns the next to send.
  virtual Result<std::string> Step(std::string_view token) = 0;
  virtual bool established() const = 0;

  // Signs, and encrypts if `secretly`.
  virtual Result<std::string> Wrap(std::string_view message, bool secretly) = 0;
  // Refuses a message that was changed, repeated or, if `secretly`, not encrypted.
  virtual Result<std::string> Unwrap(std::string_view message, bool secretly) = 0;
};

}  // namespace ladle::net
