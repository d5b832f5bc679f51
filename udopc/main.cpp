#include "udopc/command_line.hpp"

int main(int argc, char** argv) { return udop::run_command_line(argc, argv); }
