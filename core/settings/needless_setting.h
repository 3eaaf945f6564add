#pragma once

#include "core/settings/setting.h"

namespace fg {

/// A setting that the others leave without effect. A user's is refused; a preset's gives way.
class NeedlessSetting : public SettingError {
public:
    using SettingError::SettingError;
};

} // namespace fg
