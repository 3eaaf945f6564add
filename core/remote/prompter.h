#pragma once

#include "core/measure/immovable.h"

#include <optional>
#include <string>

namespace fg {

/// Asks the user what a login needs. It is called from connecting threads, one call at a time, and may block until
/// the user answers. It must return soon after the user stops the work.
class Prompter : Immovable {
public:
    virtual ~Prompter() = default;

    /// Whether to trust a host key that known_hosts lacks, and add it there.
    virtual bool trustHostKey(const std::string& host, const std::string& keyType, const std::string& fingerprint) = 0;
    /// A passphrase, a password or a server's own question. None when the user declines.
    virtual std::optional<std::string> ask(const std::string& question, bool showAnswer) = 0;
};

} // namespace fg
