// Configs, self-play and training runs.
#include "bindings/python/caller.h"
#include "bindings/python/learner.h"
#include "bindings/python/network.h"
#include "cli/views/views.h"
#include "experiments/report.h"
#include "training/config_file.h"
#include "training/sample_source.h"

namespace kalaha::python {
namespace {

using Assignments = std::vector<std::string>;

/// A config's text, which is read once, and what errors call it.
struct ConfigText {
  std::string yaml;
  std::string name;

  Config with(const Assignments& assignments, FileChecks checks = FileChecks::kNone) const {
    return parse_config(yaml, name, assignments, checks);
  }
};

/// Self-play, with what its samples need to become arrays.
struct SelfPlay {
  SelfPlay(const Config& config, const std::shared_ptr<const Network>& network)
      : rules(config.game.rules), kind(config.network.value), source(config, network) {}

  SampleArrays play(const std::string& count) {
    const int games = parse_named("games", count, 0, INT32_MAX);
    std::vector<Sample> samples;
    run_here([&] { samples = source.play(games); });
    return arrays_of(rules, kind, samples);
  }

  Rules rules;
  ValueKind kind;
  SampleSource source;
};

using MakeTrainer = std::function<std::unique_ptr<Trainer>(const MakeLearner&)>;

/// `session` is that of kalaha/_train.py.
void train_with(nb::handle session, const MakeTrainer& make_trainer) {
  const nb::object make = session.attr("make_learner");
  const UsersCode given = {nb::cast<bool>(session.attr("has_module")),
                           nb::cast<bool>(session.attr("has_loss"))};
  const auto show = [&](const std::string& line) {
    in_python([&] { session.attr("show")(line); });
  };
  const auto read = [&](const Metrics& line) {
    in_python([&] { session.attr("read")(to_json_line(line)); });
  };
  std::unique_ptr<Trainer> trainer;
  // The module ends with the weights that the run ends with, whatever has cut a round short.
  const auto leave = [&] {
    if (trainer) session.attr("leave")(copy_of(trainer->state().learner.model.weights));
  };
  try {
    run_aside([&] {
      trainer = make_trainer([&](const Config& config, Cluster& /*cluster*/) {
        return make_python_learner(config, make, given);
      });
      const auto watch = [&](const Metrics& latest) { show(progress_line(*trainer, latest)); };
      trainer->run({watch, show, report_on_run, read});
      watch(trainer->latest_metrics());
    });
  } catch (const std::exception& error) {
    // To the trainer, anything that Python raises is a request to stop and save.
    const auto* raised = dynamic_cast<const nb::python_error*>(&error);
    if (trainer && !trainer->state().progress.finished) {
      if (raised == nullptr) record_failure(trainer->folder().path(), error);
      if (raised != nullptr && raised->matches(PyExc_Exception))
        record_failure(trainer->folder().path(), RunError("{}", nb::repr(raised->value()).c_str()));
    }
    leave();
    throw;
  }
  leave();
}

}  // namespace

void bind_training(nb::module_& module) {
  nb::class_<ConfigText>(module, "ConfigText")
      .def(nb::init<std::string, std::string>())
      .def_static("named",
                  [](const Path& name) {
                    return ConfigText{read_config_file(name.string(), ignore_notice), show(name)};
                  })
      .def("settings", [](const ConfigText& text, const Assignments& assignments) {
        return json_line(settings_json(list_settings(text.with(assignments))));
      });

  nb::class_<SelfPlay>(module, "SelfPlay")
      .def("__init__",
           [](SelfPlay* self_play, const ConfigText& text, const Assignments& assignments,
              nb::handle function) {
             const Config config = text.with(assignments);
             new (self_play)
                 SelfPlay(config, callback_network(function, config.game.rules,
                                                   config.network.value, config.network.has_doubt));
           })
      .def("play", &SelfPlay::play)
      .def("simulations", [](const SelfPlay& self_play) { return self_play.source.simulations(); });

  module.def("new_run_folder", &new_run_folder);
  module.def("start", [](nb::handle session, const Path& folder, const ConfigText& text,
                         const Assignments& assignments) {
    train_with(session, [&](const MakeLearner& make_learner) {
      return Trainer::start(text.with(assignments, FileChecks::kAll), folder, make_learner,
                            python::warn);
    });
  });
  module.def("resume", [](nb::handle session, const Path& folder, const Assignments& assignments) {
    train_with(session, [&](const MakeLearner& make_learner) {
      return Trainer::resume(folder, assignments, make_learner, python::warn);
    });
  });
}

}  // namespace kalaha::python
