#pragma once

#include "cltrace/trace/records.hpp"

// The trace's file. It is mapped into memory, so a record is safe once it is written, whatever becomes of the process.
namespace udop::cltrace {

/// In the folder that UDOP_CLTRACE_FOLDER names. False if there is none, or after saying why it cannot.
bool open_journal();
void write(Record record);

/// The number of the place in the program that has called, or 0.
std::uint64_t find_site();

std::string working_folder();

}  // namespace udop::cltrace
