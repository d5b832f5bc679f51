#include "editor/document/auto_layout.hpp"
