#include "control/agent_protocol.hpp"

#include <array>
#include <chrono>

#include "base/json_schema.hpp"

namespace udop::schema {
using control::Hello;
using control::Orders;

template <>
constexpr auto names<control::Network> = std::array{"none", "tcp", "mpi"};

template <>
constexpr auto fields<Hello> = std::tuple(Field("machine", &Hello::machine), Field("ip", &Hello::ip),
                                          Field("folder", &Hello::folder), Field("job", &Hello::job));

template <>
constexpr auto fields<Orders> = std::tuple(
    Field("command", &Orders::command), Field("working_folder", &Orders::working_folder),
    Field("environment", &Orders::environment), Field("gpus", &Orders::gpus),
    Field("network", &Orders::network), Field("interface", &Orders::interface), Field("ip", &Orders::ip),
    Field("debug", &Orders::debug), Field("has_our_input", &Orders::has_our_input),
    Field("relays_output", &Orders::relays_output), Field("briefing", &Orders::briefing));

}  // namespace udop::schema

namespace udop::control {

std::string encode(const Hello& hello) { return schema::encode(hello).dump(); }

Hello decode_hello(const std::string& text) { return schema::decode<Hello>(Json::parse(text)); }

std::string encode(const Orders& orders) { return schema::encode(orders).dump(); }

Orders decode_orders(const std::string& text) { return schema::decode<Orders>(Json::parse(text)); }

long wall_clock_nanoseconds() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace udop::control
