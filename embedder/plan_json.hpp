#pragma once

#include "base/json.hpp"
#include "model/application.hpp"
#include "model/plan.hpp"

namespace udop {

/// The contents of plan.json.
Json plan_json(const Application& app, const Plan& plan);

}  // namespace udop
