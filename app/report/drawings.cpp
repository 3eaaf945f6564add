#include "app/report/drawings.h"
