#include "model/planning/excerpts.hpp"

#include <set>

namespace udop {

void Excerpts::prepare() {
    excerpt_ = whole_;
    links_at_.resize(whole_.nodes.size());
    for (int link = 0; link < std::ssize(whole_.links); link++)
        for (const PortRef end : {whole_.links[link].from, whole_.links[link].to})
            links_at_[end.node].push_back(link);
}

const Dataflow& Excerpts::around(int first_node, int end_node) {
    if (links_at_.empty()) prepare();
    std::set<int> links;
    for (int node = first_node; node < end_node; node++)
        links.insert(links_at_[node].begin(), links_at_[node].end());
    excerpt_.links.clear();
    for (const int link : links) excerpt_.links.push_back(whole_.links[link]);
    return excerpt_;
}

}  // namespace udop
