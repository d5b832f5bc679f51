#include "cltrace/analysis/history.hpp"

#include <fmt/format.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "base/text.hpp"
#include "cltrace/trace/reader.hpp"

namespace udop::cltrace {
namespace {

constexpr std::uint64_t write_only_flag = 1 << 1, read_only_flag = 1 << 2;

/// Valid UTF-8 without control characters, as every format of the report can hold it.
std::string printable(std::string text) {
    std::ranges::replace_if(text, udop::text::is_control, ' ');
    return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

class Replayer {
public:
    void operator()(ProcessRecord& record) { history_.program = printable(record.program); }
    void operator()(SiteRecord& record) { sites_.push_back(std::move(record)); }
    void operator()(WarningRecord& record) { warn(record.text); }
    void operator()(EndRecord& /*record*/) { has_end_ = true; }
    void operator()(ProgramRecord& record) {
        programs_[record.program] = std::make_shared<Program>(Program{std::move(record.source)});
    }

    void operator()(QueueRecord& record) {
        queues_[record.queue] = static_cast<int>(history_.queues.size());
        history_.queues.push_back({printable(record.device), record.is_in_order});
    }

    void operator()(MemoryRecord& record) {
        Memory memory{
            {static_cast<int>(history_.buffers.size()), 0, std::max<std::uint64_t>(record.bytes, 1)},
            record.flags,
            record.is_image};
        if (const auto parent = memories_.find(record.parent); parent != memories_.end()) {
            const Access& whole = parent->second.whole;
            memory.whole = record.is_image ? whole
                                           : Access{whole.buffer, whole.begin + record.offset,
                                                    whole.begin + record.offset + record.bytes};
        } else {
            history_.buffers.push_back(
                {fmt::format("{} {}", record.is_image ? "image" : "buffer", history_.buffers.size() + 1),
                 record.bytes});
        }
        memories_[record.memory] = memory;
    }

    void operator()(BuildRecord& record) {
        if (const auto found = programs_.find(record.program); found != programs_.end())
            found->second = std::make_shared<Program>(Program{found->second->source, std::move(record)});
    }

    void operator()(KernelRecord& record) {
        const auto program = programs_.find(record.program);
        Kernel kernel{printable(record.name),
                      program == programs_.end() ? std::make_shared<Program>() : program->second};
        if (kernels_.contains(record.original)) kernel.arguments = kernels_[record.original].arguments;
        kernels_[record.kernel] = std::move(kernel);
    }

    void operator()(ArgumentRecord& record) {
        const auto memory =
            record.value.bytes == sizeof(Handle) ? memories_.find(record.word) : memories_.end();
        kernels_[record.kernel].arguments[record.index] = {
            memory == memories_.end() ? std::nullopt : std::optional(memory->second), record.value};
    }

    void operator()(OutcomeRecord& record) {
        Command* const command = find(record.number);
        if (command == nullptr) return;
        command->seconds = static_cast<double>(record.duration) * 1e-9;
        if (command->operation == Operation::read && !command->host.empty())
            command->host.front().fingerprint = record.fingerprint;
    }

    void operator()(ReuseRecord& record) {
        if (Command* const command = find(record.number)) command->is_source_reused = true;
    }

    void operator()(CallRecord& call) {
        if (call.operation > Operation::sample) call.operation = Operation::other;
        const int index = history_.size();
        const auto queue = queues_.find(call.queue);
        Command command{.operation = call.operation,
                        .title = title_of(call),
                        .site = site_of(call.site),
                        .thread = static_cast<int>(call.thread),
                        .queue = queue == queues_.end() ? none : queue->second,
                        .is_blocking = call.is_blocking,
                        .is_for_reading = call.is_for_reading,
                        .work_offset = call.work_offset};
        for (const Handle event : call.waits)
            if (const auto found = events_.find(event); found != events_.end())
                command.waits.push_back(found->second);
        if (call.host.bytes > 0) command.host.push_back(call.host);
        describe(call, command);
        if (call.event != 0) events_[call.event] = index;
        by_number_[call.number] = index;
        spans_.emplace_back(call.number, call.until);
        history_.commands.push_back(std::move(command));
    }

    History finish() && {
        if (!has_end_) warn("the trace is cut off, as by a crash or a full disk: this is what it holds");
        history_.lines = find_lines(sites_);
        history_.lines.emplace(history_.lines.begin());
        for (std::string& line : history_.lines) line = printable(line);
        sort_by_start();
        return std::move(history_);
    }

private:
    struct Memory {
        Access whole;
        std::uint64_t flags = 0;
        bool is_image = false;
    };

    struct Program {
        std::string source;
        BuildRecord build;
        const ProgramUses* uses = nullptr;
    };

    struct Argument {
        std::optional<Memory> memory;
        HostRange value;
    };

    struct Kernel {
        std::string name;
        std::shared_ptr<Program> program = std::make_shared<Program>();
        std::map<std::uint64_t, Argument> arguments;
    };

    void warn(const std::string& text) {
        if (std::ranges::count(history_.warnings, printable(text)) == 0)
            history_.warnings.push_back(printable(text));
    }

    [[nodiscard]] int site_of(std::uint64_t site) const {
        return site <= sites_.size() ? static_cast<int>(site) : 0;
    }

    Command* find(std::uint64_t number) {
        const auto found = by_number_.find(number);
        return found == by_number_.end() ? nullptr : &history_.commands[found->second];
    }

    int title_of(const CallRecord& call) {
        constexpr std::array verbs{
            "",       "Read",          "Write",  "Copy",    "Fill", "Map", "Unmap", "Marker", "Barrier",
            "Finish", "WaitForEvents", "Create", "Migrate", "",     "",    "",      "",       "HostChanges"};
        const auto memory = memories_.find(call.to.memory != 0 ? call.to.memory : call.from.memory);
        std::string title = verbs[static_cast<int>(call.operation)];
        if (memory != memories_.end()) title += memory->second.is_image ? "Image" : "Buffer";
        if (call.operation == Operation::launch) title = kernels_[call.kernel].name;
        const auto [entry, is_new] = titles_.try_emplace(title, static_cast<int>(titles_.size()));
        if (is_new) history_.titles.push_back(title);
        return entry->second;
    }

    std::optional<Access> access_to(const Part& part, bool is_write) {
        const auto memory = memories_.find(part.memory);
        if (memory == memories_.end()) return std::nullopt;
        Access access = memory->second.whole;
        if (part.bytes > 0) access.end = (access.begin += part.offset) + part.bytes;
        (is_write ? access.is_write : access.is_read) = true;
        access.is_whole = part.shape == 0;
        access.shape = part.shape;
        return access.begin < access.end ? std::optional(access) : std::nullopt;
    }

    void describe(const CallRecord& call, Command& command) {
        const std::optional<Access> from = access_to(call.from, false), to = access_to(call.to, true);
        if (from) command.accesses.push_back(*from);
        if (call.operation == Operation::launch) return describe_launch(kernels_[call.kernel], command);
        if (call.operation == Operation::map) {
            mappings_.emplace(call.host.address, std::pair(history_.size(), to));
        } else if (call.operation == Operation::unmap) {
            const auto mapping = mappings_.extract(call.host.address);
            if (mapping) command.mapping = mapping.mapped().first;
            if (mapping && mapping.mapped().second) command.accesses.push_back(*mapping.mapped().second);
        } else if (to && call.operation == Operation::sample) {
            history_.samples.push_back({history_.size(), *to});
        } else if (to) {
            command.accesses.push_back(*to);
        }
    }

    const std::vector<ArgumentUse>* uses_of(const Kernel& kernel) {
        Program& program = *kernel.program;
        if (program.uses == nullptr) {
            const auto [entry, is_new] =
                analysed_.try_emplace(program.source + '\0' + program.build.options +
                                      program.build.extensions + program.build.folder);
            if (is_new) entry->second = find_uses(program.source, program.build);
            program.uses = &entry->second;
            if (program.uses->has_variables)
                warn(
                    "a program has global variables, through which its kernels may depend on each other "
                    "unseen");
        }
        const auto found = program.uses->of_kernel.find(kernel.name);
        if (found != program.uses->of_kernel.end()) return &found->second;
        warn(fmt::format(
            "what kernel '{}' reads and writes is taken from its buffers' flags, since {}", kernel.name,
            program.uses->failure.empty() ? "its source does not show it" : program.uses->failure));
        return nullptr;
    }

    void describe_launch(const Kernel& kernel, Command& command) {
        const std::vector<ArgumentUse>* const uses = uses_of(kernel);
        for (const auto& [index, argument] : kernel.arguments) {
            const ArgumentUse use = uses != nullptr && index < uses->size()
                                        ? (*uses)[index]
                                        : ArgumentUse{"", true, true, true, true};
            if (!argument.memory || !use.is_memory) {
                command.values = command.values * 31 + argument.value.fingerprint;
                if (argument.value.fingerprint != 0) command.host.push_back(argument.value);
                continue;
            }
            const bool may_read = (argument.memory->flags & write_only_flag) == 0,
                       may_write = (argument.memory->flags & read_only_flag) == 0;
            Access access = argument.memory->whole;
            command.values = (command.values * 31 + access.buffer) * 31 + access.begin;
            access.is_guess = use.is_guess;
            access.is_read = use.is_read && (may_read || !use.is_guess);
            access.is_write = use.is_written && (may_write || !use.is_guess);
            access.is_forbidden_read = access.is_read && !may_read;
            access.is_forbidden_write = access.is_write && !may_write;
            if ((access.is_read || access.is_write) && access.begin < access.end)
                command.accesses.push_back(access);
            if (use.is_guess && uses != nullptr)
                warn(
                    fmt::format("kernel '{}' does something with '{}' that cannot be followed, so its "
                                "buffer's flags are taken",
                                kernel.name, use.name));
            if (std::string& name = history_.buffers[access.buffer].name;
                !name.ends_with(')') && !use.name.empty())
                name += " (" + printable(use.name) + ")";
        }
    }

    /// A call is recorded when it returns, so one that blocks comes late.
    void sort_by_start() {
        std::vector<int> order(spans_.size()), place(spans_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](int index) { return spans_[index].first; });
        for (int index = 0; index < std::ssize(order); index++) place[order[index]] = index;
        std::vector<Command> sorted;
        sorted.reserve(order.size());
        for (const int old : order) {
            const int index = place[old];
            Command& command = sorted.emplace_back(std::move(history_.commands[old]));
            const auto later = std::ranges::lower_bound(order, spans_[old].second, {},
                                                        [&](int other) { return spans_[other].first; });
            command.until = std::max(static_cast<int>(later - order.begin()), index + 1);
            for (int& awaited : command.waits) awaited = place[awaited];
            std::erase_if(command.waits, [&](int awaited) { return awaited >= index; });
            if (command.mapping != none)
                command.mapping = place[command.mapping] < index ? place[command.mapping] : none;
        }
        for (Sample& sample : history_.samples) sample.command = place[sample.command];
        std::ranges::sort(history_.samples, {}, &Sample::command);
        history_.commands = std::move(sorted);
    }

    History history_;
    std::vector<SiteRecord> sites_;
    std::unordered_map<Handle, int> queues_, events_, by_number_;
    std::unordered_map<Handle, Memory> memories_;
    std::unordered_map<Handle, std::shared_ptr<Program>> programs_;
    std::unordered_map<Handle, Kernel> kernels_;
    std::multimap<std::uint64_t, std::pair<int, std::optional<Access>>> mappings_;
    std::map<std::string, ProgramUses> analysed_;
    std::map<std::string, int> titles_;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> spans_;
    bool has_end_ = false;
};

}  // namespace

std::string History::name_of(int command) const {
    return fmt::format("{}:{}", titles[commands[command].title], commands[command].ordinal);
}

History read_history(std::string_view trace) {
    Replayer replayer;
    read_records(trace, [&](Record& record) { std::visit(replayer, record); });
    return std::move(replayer).finish();
}

}  // namespace udop::cltrace
