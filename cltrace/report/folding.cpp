#include "cltrace/report/folding.hpp"

#include <set>

namespace udop::cltrace {
namespace {

Folding group_by(const History& history, const auto& key_of) {
    Folding folding;
    std::map<decltype(key_of(0)), int> groups;
    for (int index = 0; index < history.size(); index++) {
        int& group = folding.group_of.emplace_back(none);
        if (!history.commands[index].is_shown()) continue;
        group = groups.try_emplace(key_of(index), static_cast<int>(groups.size())).first->second;
        if (group == std::ssize(folding.groups)) folding.groups.push_back({index});
        folding.is_folded |= ++folding.groups[group].count > 1;
        folding.groups[group].seconds += history.commands[index].seconds;
    }
    return folding;
}

}  // namespace

Folding unfolded(const History& history) {
    return group_by(history, [](int index) { return index; });
}

Folding folded(const History& history) {
    constexpr std::size_t most_buffers = 16, most_groups = 150;
    const auto place_of = [&](int index) {
        return std::pair(history.commands[index].title, history.commands[index].site);
    };
    const auto buffer_of = [&](int index) {
        const Command& command = history.commands[index];
        return command.operation == Operation::launch || command.accesses.empty()
                   ? none
                   : command.accesses.back().buffer;
    };
    // One line may move several buffers that have nothing to do with each other, or a new one each time.
    std::map<std::pair<int, int>, std::set<int>> buffers;
    for (int index = 0; index < history.size(); index++) buffers[place_of(index)].insert(buffer_of(index));
    Folding folding = group_by(history, [&](int index) {
        const bool has_line = history.commands[index].site != 0;
        return std::pair(place_of(index),
                         buffers[place_of(index)].size() > (has_line ? most_buffers / 4 : most_buffers)
                             ? none
                             : buffer_of(index));
    });
    return folding.groups.size() <= most_groups
               ? folding
               : group_by(history, [&](int index) { return history.commands[index].title; });
}

}  // namespace udop::cltrace
