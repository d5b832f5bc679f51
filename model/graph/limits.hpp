#pragma once

// Limits far above real use, which keep a few small files from asking for endless work or memory.
namespace udop {

// Of a graph with its subgraphs, each counted as often as it is used.
inline constexpr long max_nodes = 100'000;
inline constexpr long max_edges = 1'000'000;  ///< Carries and the ports of subgraphs count too.
inline constexpr long max_parameters = 1'000'000;
inline constexpr long max_nesting = 64;
inline constexpr long max_workers = 1 << 24;  ///< That `parallel` asks for, on one node and on all together.

inline constexpr long max_ways = 10'000;  ///< Of a Deal or a Merge.
inline constexpr long max_delay = 1'000'000'000;
inline constexpr long max_halo = 1L << 30;
inline constexpr long max_array_pebibytes = 64;

}  // namespace udop
