#pragma once

#include "core/plan/fields.h"

// What the fields of all tables are made of.
namespace fg {

Field textField(std::string_view key, std::string placeholder, std::string help, std::vector<std::string> choices = {});
Field settingField(const Setting& setting);
Field labelled(std::string label, Field field);
Field asList(Field field);
Field asMinor(Field field);

} // namespace fg
