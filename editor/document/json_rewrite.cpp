#include "editor/document/json_rewrite.hpp"

#include <algorithm>

#include "editor/document/json_rewrite_listing.hpp"
#include "editor/document/json_rewrite_match.hpp"

namespace udop::editor {
namespace {

using namespace rewriting;

constexpr std::size_t line_width = 110;

/// Whether the line that `text` ends with has room for a comma.
bool last_line_fits(std::string_view text) {
    return text.size() < line_width || has_line_break(text.substr(text.size() - line_width));
}

std::string_view indentation_of_last_line(std::string_view text) {
    text.remove_prefix(text.rfind('\n') + 1);
    return text.substr(0, text.find_first_not_of(" \t"));
}

std::string scalar_text(const Json& scalar) {
    std::string text = scalar.dump();
    text.pop_back();
    return text;
}

/// Whether it is one of a graph's collections, such as its edges, which diff best with an item on each line.
/// A node is as deep as the layout's collections, but has plain members too.
bool is_collection(const Json& container, int depth) {
    if (depth > 2) return false;
    std::size_t nested = 0;
    for (std::size_t i = 0; i < count_of(container); i++)
        if (is_container(value_of(container, i))) nested++;
    return nested > 0 && (depth < 2 || nested == count_of(container));
}

/// How a container places its items.
enum class Flow {
    flat,     ///< As before, and nothing inside is broken up for being too long.
    kept,     ///< As before.
    stacked,  ///< One on each line.
    filled,   ///< Like the words of a paragraph.
};

/// A list or an object to write, and what it was before.
struct Edit {
    const Json* old;  ///< Null if there was none of this kind.
    const Json& wanted;
    int depth;
    Listing listing;
    std::vector<std::size_t> origins;
};

class Rewriter {
public:
    Rewriter(std::string_view text, const Json& parsed) : text_(text), parsed_(parsed) {
        if (text.find("\r\n") != std::string_view::npos) newline_ = "\r\n";
        if (!is_container(parsed)) return;
        const std::string_view step = indentation_of_last_line(read_listing(text, parsed).line_break);
        if (!step.empty()) indent_step_ = step;
    }

    std::string document(const Json& wanted) && {
        out_ = text_.substr(0, parsed_.span().offset);
        write(&parsed_, wanted, 0, false);
        out_ += text_.substr(end_of(parsed_));
        return std::move(out_);
    }

private:
    static std::size_t end_of(const Json& old) { return old.span().offset + old.span().length; }

    [[nodiscard]] std::string_view text_of(const Json& old) const {
        return text_.substr(old.span().offset, old.span().length);
    }

    void write(const Json* old, const Json& wanted, int depth, bool flat) {
        if (old != nullptr && same(*old, wanted))
            out_ += text_of(*old);
        else if (is_container(wanted))
            write_edit(plan(old, wanted, depth), flat);
        else
            out_ += scalar_text(wanted);
    }

    [[nodiscard]] Edit plan(const Json* old, const Json& wanted, int depth) const {
        if (old == nullptr || old->kind() != wanted.kind())
            return {nullptr, wanted, depth, {}, std::vector(count_of(wanted), no_origin)};
        Edit edit{old, wanted, depth, read_listing(text_, *old), find_origins(*old, wanted)};
        std::vector<bool> stays(count_of(*old));
        for (const std::size_t origin : edit.origins)
            if (origin != no_origin) stays[origin] = true;
        edit.listing.keep_only(stays);
        return edit;
    }

    void write_edit(const Edit& edit, bool flat) {
        const bool had_lines = edit.old != nullptr && has_line_break(text_of(*edit.old));
        const bool was_empty = edit.listing.items.empty();
        if (was_empty && (had_lines || is_collection(edit.wanted, edit.depth)))
            return write_container(edit, Flow::stacked);
        if (had_lines) return write_container(edit, Flow::kept);

        const std::size_t start = out_.size();
        write_container(edit, Flow::flat);
        // A line that was too long before is its author's choice.
        if (flat || (!was_empty && !last_line_fits(text_.substr(0, end_of(*edit.old))))) return;
        if (fits_since(start)) return;
        out_.resize(start);
        const bool is_words =
            !is_object(edit.wanted) && std::ranges::none_of(edit.wanted.array(), is_container);
        write_container(edit, is_words ? Flow::filled : Flow::stacked);
    }

    [[nodiscard]] bool fits_since(std::size_t start) const {
        return last_line_fits(out_) && !has_line_break(std::string_view(out_).substr(start));
    }

    void write_container(const Edit& edit, Flow flow) {
        const Listing& listing = edit.listing;
        std::string outer_break;
        if (flow != Flow::flat) outer_break.append(newline_).append(indentation_of_last_line(out_));
        std::string inner_break(listing.line_break);
        if (inner_break.empty()) inner_break.append(outer_break).append(indent_step_);

        out_ += is_object(edit.wanted) ? '{' : '[';
        if (!edit.origins.empty() || has_comment(listing.head) || has_comment(listing.tail)) {
            write_blanks(listing.head, inner_break);
            for (std::size_t i = 0; i < edit.origins.size(); i++) place_item(edit, i, flow, inner_break);
            const bool needs_break =
                (flow == Flow::stacked || flow == Flow::filled) && !has_line_break(listing.tail);
            write_blanks(needs_break ? outer_break : listing.tail, outer_break);
            end_line_comment(outer_break);
        }
        out_ += is_object(edit.wanted) ? '}' : ']';
    }

    void place_item(const Edit& edit, std::size_t index, Flow flow, std::string_view line_break) {
        const bool breaks = flow == Flow::stacked || (flow == Flow::filled && index == 0);
        const std::string_view space = breaks ? line_break : space_before(edit, index);
        const bool is_new = edit.origins[index] == no_origin;
        const bool may_wrap = flow == Flow::filled || (flow == Flow::kept && is_new);
        if (!may_wrap || has_line_break(space) || in_line_comment_) {
            write_item(edit, index, space, line_break, flow == Flow::flat);
        } else {
            const std::size_t start = out_.size();
            write_item(edit, index, space, line_break, true);
            if (!fits_since(start)) {
                out_.resize(start);
                write_item(edit, index, line_break, line_break, false);
            }
        }
        if (!is_new) out_ += edit.listing.items[edit.origins[index]].before_comma;
        if (index + 1 < edit.origins.size() || edit.listing.trailing_comma) out_ += ',';
        if (!is_new) write_blanks(edit.listing.items[edit.origins[index]].line_end, line_break);
    }

    /// An item keeps its own space, except that the padding inside the opening bracket stays there.
    static std::string_view space_before(const Edit& edit, std::size_t index) {
        const Listing& listing = edit.listing;
        const std::size_t origin = edit.origins[index];
        if (origin == no_origin) return index == 0 ? listing.opening : listing.spacing;
        const Item& item = listing.items[origin];
        if (has_line_break(item.space)) return item.space;
        if (index == 0) return listing.opening;
        return origin == 0 ? listing.spacing : item.space;
    }

    void write_item(const Edit& edit, std::size_t index, std::string_view space, std::string_view line_break,
                    bool flat) {
        const std::size_t origin = edit.origins[index];
        const Item* item = origin == no_origin ? nullptr : &edit.listing.items[origin];
        if (item != nullptr) write_blanks(item->gap, line_break);
        write_blanks(space, line_break);
        end_line_comment(line_break);
        if (item != nullptr) out_ += item->comments;
        if (is_object(edit.wanted)) write_key(edit, index, item);
        const Json* old = item == nullptr ? nullptr : &value_of(*edit.old, origin);
        write(old, value_of(edit.wanted, index), edit.depth + 1, flat);
    }

    void write_key(const Edit& edit, std::size_t index, const Item* item) {
        const std::string& key = edit.wanted.object()[index].key;
        if (item != nullptr && key == edit.old->object()[edit.origins[index]].key) {
            out_.append(item->key).append(item->colon);
            return;
        }
        const Listing& listing = edit.listing;
        const std::string quoted = scalar_text(key);
        out_ += quoted;
        if (listing.key_width > 0)
            out_.append(":").append(std::max(listing.key_width, quoted.size() + 2) - quoted.size() - 1, ' ');
        else if (item != nullptr)
            out_ += item->colon;
        else
            out_ += !listing.items.empty() && listing.items.back().colon == ":" ? ":" : ": ";
    }

    /// A `//` comment would swallow what an edit has moved onto its line, so it gets `line_break` first.
    void write_blanks(std::string_view blanks, std::string_view line_break) {
        if (blanks.empty()) return;
        if (in_line_comment_ && !blanks.starts_with('\n') && !blanks.starts_with("\r\n")) {
            end_line_comment(line_break);
            blanks.remove_prefix(std::min(blanks.find_first_not_of(" \t"), blanks.size()));
        }
        out_ += blanks;
        in_line_comment_ = ends_in_line_comment(blanks);
    }

    void end_line_comment(std::string_view line_break) {
        if (in_line_comment_) out_ += line_break;
        in_line_comment_ = false;
    }

    std::string_view text_;
    const Json& parsed_;
    std::string_view newline_ = "\n";
    std::string_view indent_step_ = "  ";
    std::string out_;
    bool in_line_comment_ = false;
};

}  // namespace

std::string rewrite_json(std::string_view text, const Json& parsed, const Json& wanted) {
    return Rewriter(text, parsed).document(wanted);
}

}  // namespace udop::editor
