#include "editor/document/json_rewrite.hpp"
