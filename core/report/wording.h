#pragma once

#include "core/decision/wording.h"
