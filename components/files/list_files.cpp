#include <strings.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "../support/extent.hpp"

/// UDOP ListFiles
/// Gives the path of each file in the folder `path`, in the order of their names, or just `path` if that is a file.
/// Each token's label is the file's name. `extensions`, such as "png,tif,tiff", match in any case; "" takes all.
/// With `sample` and no `path`, it gives three empty paths, for which a reader makes up data.
/// - char[N] out
/// PARAM path path
/// PARAM string extensions = ""
/// PARAM bool recursive = false
/// PARAM bool sample = false
/// STREAM
/// CATEGORY Files

namespace components {

struct FileList {
    struct File {
        std::string path, name;
    };

    std::vector<File> files;
};

// Each with its dot. "png", ".png" and "*.png" are the same.
inline std::vector<std::string> extensions_in(const std::string& list) {
    std::vector<std::string> extensions;
    for (std::size_t end = 0;;) {
        const std::size_t begin = list.find_first_not_of(",; *.", end);
        if (begin == std::string::npos) return extensions;
        end = list.find_first_of(",; ", begin);
        extensions.push_back('.' + list.substr(begin, end - begin));
    }
}

inline bool has_extension(const std::string& name, const std::vector<std::string>& extensions) {
    return extensions.empty() ||
           std::any_of(extensions.begin(), extensions.end(), [&](const std::string& end) {
               return name.size() > end.size() &&
                      strcasecmp(&name[name.size() - end.size()], end.c_str()) == 0;
           });
}

// A link that leads nowhere is listed, so that its reader reports it. Links to folders are not followed.
inline void add_files(FileList& list, const std::filesystem::path& folder, const std::string& prefix,
                      const std::vector<std::string>& extensions, bool recursive) {
    std::error_code error;
    const std::filesystem::directory_iterator entries(folder, error);
    if (error) throw std::runtime_error("cannot list " + folder.native() + ": " + error.message());
    for (const std::filesystem::directory_entry& entry : entries) {
        const std::string name = entry.path().filename();
        if (name.starts_with('.')) continue;
        if (entry.is_directory(error)) {
            if (recursive && !entry.is_symlink(error))
                add_files(list, entry.path(), prefix + name + '/', extensions, recursive);
        } else if (has_extension(name, extensions) && !entry.is_other(error)) {
            list.files.push_back({entry.path(), prefix + name});
        }
    }
}

inline FileList list_of(const std::filesystem::path& path, const char* extensions, bool recursive,
                        bool sample) {
    if (path.empty() && sample) return {{{"", "sample-1"}, {"", "sample-2"}, {"", "sample-3"}}};
    if (path.empty()) throw std::runtime_error("path is empty; set it to a folder or a file");
    std::error_code error;
    if (std::filesystem::is_regular_file(path, error)) return {{{path, path.filename()}}};

    if (!std::filesystem::exists(path, error) &&
        path.filename().native().find_first_of("*?") != std::string::npos)
        throw std::runtime_error(
            "cannot list " + path.native() +
            ": path takes no pattern; set it to the folder, and choose files by extensions");

    FileList list;
    add_files(list, path, "", extensions_in(extensions), recursive);
    std::sort(list.files.begin(), list.files.end(),
              [](const FileList::File& one, const FileList::File& other) { return one.name < other.name; });
    if (list.files.empty())
        std::fprintf(stderr, "warning: %s holds no files%s%s%s\n", path.c_str(),
                     *extensions == '\0' ? "" : " that end in ", extensions,
                     recursive ? "" : "; set recursive to look in its subfolders");
    return list;
}

void list_files_setup(FileList** state, const char* path, const char* extensions, bool recursive,
                      bool sample) {
    *state = new FileList(list_of(path, extensions, recursive, sample));
}

void list_files_finish(FileList* state) { delete state; }

int list_files_shape(const FileList* state, long firing, long* N, char* label) {
    if (firing >= std::ssize(state->files)) return UDOP_END;
    const FileList::File& file = state->files[firing];
    set_extent(N, std::ssize(file.path), "N", file.path.c_str());
    std::snprintf(label, UDOP_LABEL_SIZE, "%s", file.name.c_str());
    return 0;
}

/// KERNEL list_files
/// > ListFiles
/// @cpu
/// SETUP list_files_setup
/// SHAPE list_files_shape
/// FINISH list_files_finish
void list_files(const FileList* state, long firing, char* out, long N) {
    state->files[firing].path.copy(out, N);
}

}  // namespace components
