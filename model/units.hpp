#pragma once

#include <string_view>

// Quantities as people write them. A number without a unit is in bytes and seconds. Each throws Error.
namespace udop {

/// "24GB" is decimal and "24 GiB" binary; so is "24G", as for Slurm.
double parse_bytes(std::string_view text);
/// "10Gb/s", "10 Gbit/s" and "10Gbps" count bits; "1.25GB/s" and "1 GiB/s" count bytes.
double parse_bytes_per_second(std::string_view text);
/// "20us", "20 µs", "0.1ms".
double parse_seconds(std::string_view text);
/// "90s", "30 min", "2h", "1d", or as for Slurm "1:30:00" and "2-12:00:00". It must have a unit or colons.
double parse_duration(std::string_view text);

}  // namespace udop
