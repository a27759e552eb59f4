// A link's secrets: its password, and any in its URL, its properties or its overrides.
#pragma once

#include "sqoop2/model.h"

namespace ladle::sqoop2 {

// A password is null, a secret entry of a map is blank, and one inside other text is a mask.
Forms Masked(Forms whole);

// `posted`, with the secrets of `stored` where it has what Masked() made of them. If it would then
// differ from `stored` in anything that says where they are sent, it gets none, and has no blank
// secret entries. For a new link, `stored` is empty.
Forms WithKeptSecrets(Forms posted, const Forms& stored);

}  // namespace ladle::sqoop2
