#include "cltrace/report/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace udop::cltrace {
namespace {

constexpr const char *red = "\"#c62828\"", *blue = "\"#1565c0\"", *green = "\"#2e7d32\"",
                     *orange = "\"#e65100\"", *purple = "\"#7b1fa2\"";

/// Graphviz reads escapes and entities in a label.
std::string label(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) {
        if (!text.empty() && !line.empty()) text += "\\n";
        for (const char letter : line)
            text += letter == '&'    ? "&amp;"
                    : letter == '"'  ? "\\\""
                    : letter == '\\' ? "\\\\"
                                     : std::string(1, letter);
    }
    return "label=\"" + text + '"';
}

class Drawing {
public:
    Drawing(const History& history, const Folding& folding) : history_(history), folding_(folding) {}

    /// Gives its name in the graph.
    std::string add_command(int command, bool marks_blocking = false) {
        const int index = folding_.group_of[command];
        std::string name = fmt::format("c{}", index);
        if (commands_.contains(index)) return name;
        const Group& group = folding_.groups[index];
        const Command& first = history_.commands[group.first];
        const std::string& line = history_.lines[first.site];
        const bool is_launch = first.operation == Operation::launch;
        commands_[index] = fmt::format(
            "{} [{}, {}{}]", name,
            label({group.count > 1 ? fmt::format("{} × {}", history_.titles[first.title], group.count)
                                   : history_.name_of(group.first),
                   line.substr(line.rfind('/') + 1),
                   is_launch && group.seconds > 0 ? seconds_text(group.seconds) : ""}),
            is_launch ? "shape=ellipse, fillcolor=\"#e8eaf6\"" : "shape=octagon",
            marks_blocking && first.is_blocking ? fmt::format(", color={}, penwidth=2", red) : "");
        return name;
    }

    void add_node(const std::string& name, const std::string& attributes) {
        others_.emplace(name, attributes);
    }
    /// Of several between two nodes, the first stays.
    void add_edge(const std::string& from, const std::string& to, const std::string& attributes,
                  int variety = 0) {
        if (edges_seen_.emplace(from, to, variety).second)
            edges_ += fmt::format("  {} -> {} [{}]\n", from, to, attributes);
    }

    /// In a folded loop, an edge that leads back goes to a later iteration.
    [[nodiscard]] std::string style(int from, int to) const {
        return folding_.group_of[to] <= folding_.group_of[from] ? ", style=dashed, constraint=false" : "";
    }

    [[nodiscard]] Picture finish(std::string name, std::string title, std::string legend,
                                 bool by_queue = false) const {
        std::map<int, std::string> of_queue;
        for (const auto& [group, text] : commands_)
            of_queue[by_queue ? history_.commands[folding_.groups[group].first].queue : none] +=
                "  " + text + "\n";
        // Unconnected parts go two to a row, in their order. The id keeps apart the SVGs in one page.
        std::string dot = fmt::format(
            "digraph {0} {{\n"
            "  graph [id={0}, fontname=\"sans-serif\", fontsize=10, ranksep=0.35{1}]\n"
            "  node [fontname=\"sans-serif\", fontsize=10, style=filled, fillcolor=white]\n"
            "  edge [fontname=\"sans-serif\", fontsize=9]\n",
            name, by_queue ? "" : ", pack=24, packmode=array_it2");
        for (const auto& [queue, lines] : of_queue)
            dot += queue == none
                       ? lines
                       : fmt::format(
                             "  subgraph cluster_{} {{\n  {}\n{}  }}\n", queue,
                             label({fmt::format("queue {}{}", queue + 1,
                                                history_.queues[queue].is_in_order ? "" : ", out of order"),
                                    history_.queues[queue].device}),
                             lines);
        for (const auto& [node, attributes] : others_) dot += fmt::format("  {} [{}]\n", node, attributes);
        if (folding_.is_folded)
            legend += " Repeated commands are folded, and a dashed edge leads to a later iteration.";
        return {std::move(name), std::move(title), std::move(legend), dot + edges_ + "}\n",
                commands_.size() + others_.size() + edges_seen_.size()};
    }

private:
    const History& history_;
    const Folding& folding_;
    std::map<int, std::string> commands_;
    std::map<std::string, std::string> others_;
    std::set<std::tuple<std::string, std::string, int>> edges_seen_;
    std::string edges_;
};

Picture draw_memory(const History& history, const Folding& folding) {
    struct Generation {
        int number = 0;
        int writer = none;
        std::string node;
    };
    Drawing drawing(history, folding);
    std::vector<Generation> current(history.buffers.size());
    // When folded, the generations that one argument of one node writes are one.
    std::map<std::string, std::pair<std::set<int>, std::pair<int, int>>> nodes;
    const auto note = [&](int buffer, const std::string& node) {
        auto& [buffers, range] =
            nodes.try_emplace(node, std::set<int>(), std::pair(current[buffer].number, 0)).first->second;
        buffers.insert(buffer);
        range.second = std::max(range.second, current[buffer].number);
        return current[buffer].node = node;
    };
    for (int index = 0; index < history.size(); index++) {
        const std::vector<Access>& accesses = history.commands[index].accesses;
        const auto node_for = [&](const Access& access, char side) {
            return fmt::format("{}{}_{}", side, folding.group_of[index], &access - accesses.data());
        };
        for (const Access& access : accesses) {
            const Generation& generation = current[access.buffer];
            if (access.is_read)
                drawing.add_edge(
                    generation.node.empty() ? note(access.buffer, node_for(access, 'u')) : generation.node,
                    drawing.add_command(index),
                    fmt::format("color={}{}", red,
                                generation.writer == none ? "" : drawing.style(generation.writer, index)));
        }
        for (const Access& access : accesses) {
            if (!access.is_write) continue;
            current[access.buffer].number++;
            current[access.buffer].writer = index;
            drawing.add_edge(drawing.add_command(index), note(access.buffer, node_for(access, 'm')),
                             fmt::format("color={}", blue));
        }
    }
    for (const auto& [node, contents] : nodes) {
        const auto& [buffers, range] = contents;
        const Buffer& buffer = history.buffers[*buffers.begin()];
        const std::string name =
            buffers.size() > 1 ? fmt::format("{} and {} more", buffer.name, buffers.size() - 1) : buffer.name;
        drawing.add_node(node, label({range.first >= range.second
                                          ? fmt::format("{}:{}", name, range.first)
                                          : fmt::format("{}:{} to {}", name, range.first, range.second),
                                      bytes_text(buffer.bytes)}) +
                                   ", shape=box, fillcolor=\"#fff8e1\"");
    }
    return drawing.finish("memory", "Memory accesses",
                          "Blue edges are writes, and red ones reads. Each write makes a new generation of "
                          "its buffer, numbered after the colon.");
}

Picture draw_data(const Analysis& analysis, const Folding& folding, const PictureOptions& options) {
    constexpr std::array names{"RaW", "host", "WaR", "WaW"};
    constexpr std::array colours{red, purple, green, orange};
    const History& history = analysis.history;
    const auto is_chosen = [&](int index) {
        return options.kernel.empty() || history.titles[history.commands[index].title] == options.kernel;
    };
    // Graphviz takes minutes to place a few hundred labels on long edges.
    constexpr std::size_t most_labelled = 40;
    const char* const caption = folding.groups.size() > most_labelled ? "tooltip" : "label";
    Drawing drawing(history, folding);
    for (int index = 0; index < history.size(); index++)
        if (is_chosen(index) && (history.commands[index].operation == Operation::launch ||
                                 !history.commands[index].accesses.empty()))
            drawing.add_command(index);
    for (const Dependence& edge : analysis.dependences) {
        if (edge.is_implied || (options.true_only && !edge.is_true()) ||
            !(is_chosen(edge.from) || is_chosen(edge.to)) || folding.group_of[edge.from] == none)
            continue;
        const auto hazard = static_cast<int>(edge.hazard);
        drawing.add_edge(drawing.add_command(edge.from), drawing.add_command(edge.to),
                         fmt::format("{3}=\" {0}\", color={1}, fontcolor={1}{2}", names[hazard],
                                     colours[hazard], drawing.style(edge.from, edge.to), caption),
                         hazard);
    }
    return drawing.finish(
        "data", "Data dependencies",
        "Ellipses are kernels. A read after a write (RaW, red) and an edge through the host "
        "(purple) are true dependencies. A write after a read (WaR, green) or after a "
        "write (WaW, orange) is a false one, which another buffer would remove. It is left "
        "out where true ones order the pair.");
}

Picture draw_events(const Analysis& analysis, const Folding& folding, bool by_queue) {
    struct Thread {
        int blocking = none;
        int wait = none;
    };
    const History& history = analysis.history;
    Drawing drawing(history, folding);
    std::map<int, Thread> threads;
    for (int index = 0; index < history.size(); index++) {
        const Command& command = history.commands[index];
        if (!command.is_shown() || (command.queue == none && !command.is_wait())) continue;
        const std::string node = drawing.add_command(index, true);
        const auto link = [&](int from, const char* colour) {
            if (from != none && history.commands[from].is_shown())
                drawing.add_edge(drawing.add_command(from, true), node,
                                 fmt::format("color={}{}", colour, drawing.style(from, index)));
        };
        for (const int event : command.waits) link(event, "black");
        for (const int completed : analysis.completed_by[index]) link(completed, "black");
        Thread& thread = threads[command.thread];
        link(command.is_blocking ? std::exchange(thread.blocking, index) : thread.blocking, blue);
        if (command.is_wait()) link(std::exchange(thread.wait, index), blue);
    }
    return drawing.finish(
        "events", "Event dependencies",
        "Black edges are explicit: an event, or what a blocking call waits for. Blue ones are implicit: the "
        "host got there only after that call had returned. Blocking calls are framed in red.",
        by_queue);
}

}  // namespace

std::vector<Picture> draw_pictures(const Analysis& analysis, const Folding& folding,
                                   const PictureOptions& options) {
    return {draw_data(analysis, folding, options), draw_memory(analysis.history, folding),
            draw_events(analysis, folding, options.by_queue)};
}

}  // namespace udop::cltrace
