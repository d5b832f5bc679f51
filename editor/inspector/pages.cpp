#include "editor/inspector/pages.hpp"

#include <algorithm>

#include "editor/style/strings.hpp"
#include "editor/style/widgets.hpp"

namespace udop::editor {
namespace {

QLabel* make_clipped_label(const std::string& text) {
    QLabel* label = make_label(qt(text));
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    label->setToolTip("<p>" + escaped(text) + "</p>");
    return label;
}

void add_title(Form& form, const std::string& text) {
    QLabel* title = make_clipped_label(text);
    title->setProperty("role", "title");
    form.add_row(title);
}

void add_graph_parameters(Form& form) {
    Session& session = form.session();
    form.add_heading("Parameters");
    for (const Json::Member& parameter : members(get(session.graph(), "params"))) {
        const std::string name = parameter.key;
        Binding value = form.bind({"params", name});
        // Here null is a value: the node that uses a subgraph must give one. At the top, a text may be empty.
        const Json blank = session.scope().prefix.empty() && is_text(parameter.value) ? Json("") : Json();
        value.set = [&session, name, blank](const Json& written) {
            session.edit_values("Set " + name, [&](Json& graph) {
                object_in(graph, "params").set(name, is_null(written) ? blank : written);
            });
        };
        form.add_row(qt(name),
                     form.removable(form.number(value, is_null(blank) ? "given from outside" : "empty", name),
                                    qt(name), [&session, name] {
                                        session.edit_values("Remove " + name, [&](Json& graph) {
                                            erase(object_in(graph, "params"), name);
                                        });
                                    }));
    }
    const auto add = [&session](const Json& entry) {
        const QString text = qt(text_of(entry));
        const std::string name = text.section('=', 0, 0).trimmed().toStdString();
        const Json value = typed(text.section('=', 1).trimmed().toStdString());
        session.edit_values("Add " + name, [&](Json& graph) {
            check_name(name, get(graph, "params"), "parameter");
            object_in(graph, "params").set(name, is_null(value) ? Json(0) : value);
        });
    };
    form.add_row(form.text({"new_parameter", [] { return Json(); }, add}, "Add one, such as n = 128"));
    if (!session.scope().prefix.empty())
        form.add_remark(
            [] { return "These are defaults. The node that uses this subgraph may give other values."; });
}

void add_includes(Form& form) {
    Session& session = form.session();
    form.add_heading("Kernels from");
    for (const Json& include : elements(get(session.graph(), "include"))) {
        const std::string path = text_of(include);
        QLabel* label = make_clipped_label(shown(include));
        label->setText(path == "." ? "the graph's folder"
                                   : form.fontMetrics().elidedText(label->text(), Qt::ElideLeft, 200));
        form.add_row(form.removable(label, qt(path), [&session, path] {
            session.edit_values("Remove kernels", [&](Json& graph) { remove_include(graph, path); });
        }));
    }
    if (elements(get(session.graph(), "include")).empty())
        form.add_remark(
            [] { return "Only the standard UDOPs. Add your own with the buttons above the palette."; });
}

Binding bind_edge(Session& session, const Connection& ends, const std::string& key) {
    return {qt(key), [&session, ends, key] { return get(edge_of(session.graph(), ends), key); },
            [&session, ends, key](const Json& value) {
                session.edit_values("Set " + key, [&](Json& graph) {
                    const bool ends_delay = key == "delay" && (is_null(value) || value == Json(0));
                    set_edge_key(graph, ends, key, ends_delay ? Json() : value);
                    if (ends_delay) set_edge_key(graph, ends, "initial", {});
                });
            }};
}

void rename_subgraph_port(Session& session, bool is_input, const std::string& from, const std::string& to) {
    session.edit_files("Rename " + from, [&](Document::Graphs& graphs) {
        const std::filesystem::path file = session.scope().file;
        rename_port(graphs.at(file), is_input, from, to);
        std::set<std::pair<std::filesystem::path, std::string>> users;
        for (const auto& [name, node] : session.survey().nodes)
            if (node.subgraph && file_identity(node.subgraph->file->path) == file) {
                const Scope outer = session.scope_around(name);
                users.emplace(outer.file, name.substr(outer.prefix.size()));
            }
        for (const auto& [outer, node] : users)
            follow_renamed_port(graphs.try_emplace(outer, session.graph_in(outer)).first->second, is_input,
                                {node, from}, to);
    });
}

}  // namespace

void add_unknown_keys(Form& form, const KeyPath& path, const std::vector<std::string>& known) {
    bool is_first = true;
    for (const Json::Member& member : members(get_at(form.session().graph(), path))) {
        if (std::ranges::count(known, member.key) > 0) continue;
        if (std::exchange(is_first, false)) form.add_heading("Not understood, and kept");
        KeyPath key = path;
        key.push_back(member.key);
        form.add_row(qt(member.key), form.removable(make_clipped_label(shown(member.value)), qt(member.key),
                                                    [binding = form.bind(key)] { binding.set({}); }));
    }
}

void add_findings(Form& form, const std::function<const Findings*()>& findings) {
    constexpr std::size_t most_messages = 2;
    form.add_remark(
        [findings] {
            const Findings* found = findings();
            QStringList lines;
            for (std::size_t i = 0; found != nullptr && i < found->messages.size(); i++)
                if (i < most_messages) lines << qt(found->messages[i]);
            if (found != nullptr && found->messages.size() > most_messages)
                lines << QString("and %1 more").arg(found->messages.size() - most_messages);
            return lines.join('\n');
        },
        "error");
}

void fill_graph_page(Form& form) {
    add_title(form, form.session().scope().file.stem().string());
    form.add_row(form.paragraph(form.bind({"description"}), "What this graph does", 3));
    add_graph_parameters(form);
    add_includes(form);
    add_unknown_keys(form, {},
                     {"version", "include", "params", "nodes", "edges", "inputs", "outputs", "$schema",
                      "description", "comment", "layout"});
}

void fill_wire_page(Form& form, const Connection& ends) {
    Session& session = form.session();
    const auto wire = [&session, ends]() -> const Wire* {
        const auto found = std::ranges::find(session.diagram().wires, ends, &Wire::ends);
        return found == session.diagram().wires.end() ? nullptr : &*found;
    };
    const auto name = [](const End& end) {
        return end.node.starts_with('.') ? "port " + end.port : end.text();
    };
    add_title(form, "Wire");
    form.add_row("From", make_clipped_label(name(ends.from)));
    form.add_row("To", make_clipped_label(name(ends.to)));
    form.add_row("Carries",
                 make_clipped_label(wire()->form.types.empty() ? "not known yet" : describe(wire()->form)));
    add_findings(form, [wire] { return wire() != nullptr ? &wire()->findings : nullptr; });
    if (!ends.is_edge()) return;
    const Json& edge = edge_of(session.graph(), ends);
    form.add_heading("Timing");
    form.add_row("Delay", form.number(bind_edge(session, ends, "delay"), "no tokens"));
    if (has(edge, "delay") || has(edge, "initial"))
        form.add_row("Filled with", form.number(bind_edge(session, ends, "initial"), "0"));
    form.add_row(
        form.flag(bind_edge(session, ends, "constant"), false, "Keep the first token for all firings"));
    for (const Json::Member& member : members(edge)) {
        static const std::set<std::string> known{"from",     "to",      "delay",       "initial",
                                                 "constant", "comment", "description", "layout"};
        if (!known.contains(member.key))
            form.add_row(
                qt(member.key),
                form.removable(make_clipped_label(shown(member.value)), qt(member.key),
                               [binding = bind_edge(session, ends, member.key)] { binding.set({}); }));
    }
}

void fill_note_page(Form& form, int index) {
    Session& session = form.session();
    const auto get_text = [&session, index] {
        const std::vector<Note>& notes = session.diagram().notes;
        return index < std::ssize(notes) && !notes[index].text.empty() ? Json(notes[index].text) : Json();
    };
    const auto set_text = [&session, index](const Json& text) {
        session.edit_values("Edit a note", [&](Json& graph) {
            set_note(graph, index, {text_of(text), session.diagram().notes.at(index).spot});
        });
    };
    add_title(form, "Note");
    form.add_row(form.paragraph({"note", get_text, set_text}, "Write here", 10));
}

void fill_ports_page(Form& form, bool is_input) {
    Session& session = form.session();
    add_title(form, is_input ? "Inputs" : "Outputs");
    form.add_remark([] {
        return "The ports of this subgraph. Wire a node to “new” to add one, and delete its wires to remove "
               "one.";
    });
    for (const Json::Member& port : members(get(session.graph(), is_input ? "inputs" : "outputs"))) {
        const std::string name = port.key;
        form.add_row(form.text({qt("port." + name), [name] { return Json(name); },
                                [&session, is_input, name](const Json& to) {
                                    rename_subgraph_port(session, is_input, name, text_of(to));
                                }}));
    }
}

}  // namespace udop::editor
