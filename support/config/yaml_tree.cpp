#include "support/config/yaml_tree.h"

#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "support/config/commas.h"
#include "support/error.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

using Kind = YamlNode::Kind;

[[noreturn]] void refuse(int line, const std::string& message) {
  throw YAML::ParserException(
      [&] {
        YAML::Mark mark;
        mark.line = line - 1;
        return mark;
      }(),
      message);
}

/// Builds the tree from the parser's events, which lets it stop at a limit before paying for more.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string_view text) : text_(text) {}

  YamlNode take() {
    mark_templates();
    return std::move(root_);
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++documents_; }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (documents_ == 1) add(make(Kind::kEmpty, mark), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    YamlNode node = make(Kind::kText, mark);
    node.text = value;
    node.is_bare = tag == "?" && !open_.empty() && open_.back().flow;
    node.follows_comma = text_.substr(0, size_t(mark.pos)).ends_with(',');
    count(node, 0, node.line);
    add(std::move(node), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) refuse(mark.line + 1, "an alias may not contain itself");
    count(found->second, static_cast<int>(open_.size()), mark.line + 1);
    aliased_lines_.insert(found->second.line);
    add(found->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    begin(make(Kind::kList, mark), anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    begin(make(Kind::kMap, mark), anchor, style);
  }
  void OnSequenceEnd() override { end(); }
  void OnMapEnd() override { end(); }

 private:
  struct Open {
    YamlNode node;  ///< A map's children are keys and values by turns until it ends.
    YAML::anchor_t anchor;
    bool flow;
  };

  YamlNode make(Kind kind, const YAML::Mark& mark) {
    YamlNode node;
    node.kind = kind;
    node.line = mark.line + 1;
    if (documents_ > 1) refuse(node.line, "a second document starts here; the limit is one");
    if (kind != Kind::kText) count(node, static_cast<int>(open_.size()), node.line);
    return node;
  }

  void count(const YamlNode& node, int depth, int line) {
    values_ += 1 + (node.key.size() + node.text.size()) / 256;
    if (values_ > kMaxYamlValues) {
      refuse(line, fmt::format("past the limit of {} values, aliases expanded", kMaxYamlValues));
    }
    if (depth > kMaxYamlDepth) {
      refuse(line, fmt::format("nested past the limit of {} levels", kMaxYamlDepth));
    }
    for (const YamlNode& child : node.children) count(child, depth + 1, line);
  }

  void begin(YamlNode node, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    open_.push_back({std::move(node), anchor, style == YAML::EmitterStyle::Flow});
  }

  void end() {
    Open done = std::move(open_.back());
    open_.pop_back();
    done.node.kind == Kind::kMap ? pair_up(done.node) : rejoin_items(done.node);
    add(std::move(done.node), done.anchor);
  }

  void add(YamlNode node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    open_.back().node.children.push_back(std::move(node));
  }

  /// Within brackets and braces, YAML cuts text without quotes at each comma. If `piece` is the
  /// rest of `item`, this puts it back and returns true. With `is_key`, YAML took it for a key with
  /// no value.
  static bool rejoin(YamlNode& item, const YamlNode& piece, bool is_key) {
    if (!item.is_bare || !piece.is_bare || item.text.empty()) return false;
    const std::string& rest = piece.text;
    const bool is_setting = is_further_setting(item.text, rest);
    // `8,16` is two numbers, but `0,05` and `10,000` were hardly meant so.
    const bool may_be_digits =
        is_digit(item.text.back()) && is_digit(rest[0]) &&
        (is_key || (piece.follows_comma && rest[0] == '0' && is_digit(rest[1])));
    const bool may_be_path =
        is_setting && !piece.follows_comma && rest.find('/') != std::string::npos;
    if (may_be_digits || may_be_path) {
      refuse(piece.line, fmt::format("the comma in {} could part two values or lie within one; put "
                                     "each value in quotes, and write numbers as 0.05 or 10000",
                                     quote(item.text + (piece.follows_comma ? "," : ", ") + rest)));
    }
    if (is_setting) item.text += "," + rest;
    return is_setting;
  }

  static void rejoin_items(YamlNode& list) {
    for (YamlNode& item : std::exchange(list.children, {})) {
      if (list.children.empty() || !rejoin(list.children.back(), item, false))
        list.children.push_back(std::move(item));
    }
  }

  static void pair_up(YamlNode& map) {
    std::vector<YamlNode> entries;
    std::vector<YamlNode> bases;
    for (size_t i = 0; i + 1 < map.children.size(); i += 2) {
      const YamlNode& key = map.children[i];
      YamlNode& value = map.children[i + 1];
      if (key.kind != Kind::kText) refuse(key.line, "a key must be a plain name");
      if (key.text == "<<") {
        if (value.kind != Kind::kList) bases.push_back(value);
        if (value.kind == Kind::kList)
          bases.insert(bases.end(), value.children.begin(), value.children.end());
      } else if (value.kind != Kind::kEmpty || entries.empty() ||
                 !rejoin(entries.back(), key, true)) {
        value.key = lower(key.text);
        value.line = key.line;
        entries.push_back(std::move(value));
      }
    }
    for (const YamlNode& base : bases) merge(base, entries);
    map.children = std::move(entries);
  }

  /// What a map says itself wins over what it merges, and an earlier base over a later one.
  static void merge(const YamlNode& base, std::vector<YamlNode>& entries) {
    if (base.kind != Kind::kMap) refuse(base.line, "<< can merge only a section of keys");
    std::set<std::string> taken;
    for (const YamlNode& entry : entries) taken.insert(entry.key);
    for (const YamlNode& entry : base.children) {
      if (!taken.contains(entry.key)) entries.push_back(entry);
    }
  }

  /// A top-level entry is a template if an aliased node starts between it and the next entry.
  void mark_templates() {
    std::set<int> starts;
    for (const YamlNode& entry : root_.children) starts.insert(entry.line);
    for (YamlNode& entry : root_.children) {
      const auto aliased = aliased_lines_.lower_bound(entry.line);
      const auto next = starts.upper_bound(entry.line);
      entry.is_template =
          aliased != aliased_lines_.end() && (next == starts.end() || *aliased < *next);
    }
  }

  std::string_view text_;
  YamlNode root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, YamlNode> anchors_;
  std::set<int> aliased_lines_;
  size_t values_ = 0;
  int documents_ = 0;
};

/// Faults for which yaml-cpp's own message would not help.
void check_characters(std::string_view text) {
  int line = 1;
  bool indenting = true;
  bool tabbed = false;
  for (const char c : text) {
    if (c == '\n') {
      ++line;
      indenting = true;
      tabbed = false;
    } else if (c == '\t') {
      tabbed = tabbed || indenting;
    } else if (static_cast<uint8_t>(c) < ' ') {
      refuse(line, "a control character; save this as text in UTF-8");
    } else if (c != ' ') {
      if (indenting && tabbed && c != '#')
        refuse(line, "a tab is used to indent; YAML needs spaces");
      indenting = false;
    }
  }
}

}  // namespace

YamlNode parse_yaml(std::string_view bytes, std::string_view name) {
  if (bytes.size() > kMaxYamlBytes) {
    throw InputError("{} is larger than the limit of {} KB", name, kMaxYamlBytes >> 10);
  }
  try {
    std::string text;
    const std::string decoded = in_context(name, [&] { return decode_text(bytes); });
    check_characters(decoded);
    // yaml-cpp trips on a tab before a comment or a line end, and elsewhere it is a space to us.
    std::replace_copy(decoded.begin(), decoded.end(), std::back_inserter(text), '\t', ' ');
    std::istringstream stream(text + "\n");
    YAML::Parser parser(stream);
    TreeBuilder builder(text);
    // Empty documents after the first are harmless, but some bad input yields them without end.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == 4) refuse(1, "stray punctuation or several documents; the limit is one");
    }
    return builder.take();
  } catch (const YAML::Exception& error) {
    throw InputError("{}:{}: {}", name, std::max(error.mark.line, 0) + 1, printable(error.msg));
  }
}

YamlNode parse_list(std::string_view text) {
  YamlNode list = parse_yaml(fmt::format("[{}]", text), "the list");
  const bool had_brackets = list.children.size() == 1 && list.children[0].kind == Kind::kList;
  return had_brackets ? list.children[0] : list;
}

std::string yaml_scalar(const std::string& text) {
  YAML::Emitter emitter;
  if (text.find_first_of(",[]{}=") != std::string::npos) emitter << YAML::DoubleQuoted;
  emitter << text;
  return emitter.c_str();
}

}  // namespace kalaha
