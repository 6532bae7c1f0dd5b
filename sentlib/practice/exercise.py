"""The exercise types, and how each one judges an answer."""

import copy
import inspect
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sentlib.data.catalogue import DataError
from sentlib.practice.answers import (
    OpaqueValue,
    are_equal,
    format_value,
    get_notation_advice,
    is_blank,
    normalize_answer,
    parse_letter,
    quote_value,
)
from sentlib.practice.library_calls import record_library_calls

# Why a puzzle answer is wrong: a description, alone or with the name of one of the puzzle's mistakes.
type Violation = str | tuple[str, str]
type Arguments = tuple[Any, ...]


class Mistake(NamedTuple):
    """A known mistake. `answer` is a small wrong function, or the value that one computes."""

    name: str
    advice: str
    answer: Any


def map_mistakes(transform: Callable[[Any], Any], mistakes: Iterable[Mistake]) -> list[Mistake]:
    """`mistakes` with `transform` applied to each answer, to reuse them in another exercise."""
    return [mistake._replace(answer=transform(mistake.answer)) for mistake in mistakes]


def select_distinct_mistakes(expected: Any, mistakes: Iterable[Mistake]) -> list[Mistake]:
    """The `mistakes` whose value differs from `expected` and from the value of every earlier mistake."""
    selected: list[Mistake] = []
    for mistake in mistakes:
        if mistake.answer not in [expected, *(earlier.answer for earlier in selected)]:
            selected.append(mistake)
    return selected


class Result(NamedTuple):
    outcome: Literal["not attempted", "wrong", "crashed", "right"]
    detail: str = ""
    mistake: Mistake | None = None
    level: str = ""  # the highest of a project's PROJECT_LEVELS that was reached
    report: str = ""  # rendered HTML, displayed below the detail
    inputs: tuple[str, ...] = ()  # `name = value` for each long argument that the detail only names


MAX_INLINE_ARGUMENT_LENGTH = 60
PROJECT_LEVELS = ("baseline", "good", "best reference")
RIGHT = Result("right")
BLANK = Result("not attempted", "Replace each `...` in the cell above, run it, then run this cell again.")


@dataclass(frozen=True, kw_only=True)
class Exercise:
    name: str  # of the variable that holds the answer in the notebook
    title: str
    hints: Sequence[str]
    explanation: str  # displayed with a right answer
    mistakes: Sequence[Mistake] = ()

    def judge(self, answer: Any) -> Result:
        try:
            answer = normalize_answer(answer)
            return BLANK if is_blank(answer) else self._judge_answer(answer)
        except DataError:  # no fault of the answer
            raise
        except Exception as error:
            return Result("crashed", f"Checking your answer raised {_describe_error(error)}.")

    def _judge_answer(self, answer: Any) -> Result:
        """Judge an `answer` that is normalized and not blank."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Value(Exercise):
    """A number, list or dict to compute by hand. The feedback on a wrong answer does not reveal `right`."""

    right: Any
    tolerance: float = 0.005  # three significant digits

    def _judge_answer(self, answer: Any) -> Result:
        expected = normalize_answer(self.right)
        if are_equal(answer, expected, self.tolerance):
            return RIGHT
        mistake = next(
            (m for m in self.mistakes if are_equal(answer, normalize_answer(m.answer), self.tolerance)), None
        )
        detail = f"You answered {quote_value(answer)}."
        mismatches = [(answer, expected)]
        if _describe_type(answer) != _describe_type(expected):
            detail += f" The answer should be {_describe_type(expected)}."
        elif isinstance(expected, dict):
            wrong_keys = [key for key in expected if not are_equal(answer[key], expected[key], self.tolerance)]
            detail += f" Look again at {', '.join(map(quote_value, wrong_keys))}."
            mismatches = [(answer[key], expected[key]) for key in wrong_keys]
        if mistake is None:
            notes = dict.fromkeys(get_notation_advice(*pair, self.tolerance) for pair in mismatches)
            detail += "".join(f" {note}" for note in notes if note)
        return Result("wrong", detail, mistake)


@dataclass(frozen=True, kw_only=True)
class Choice(Exercise):
    """A multiple-choice question. `right` is a letter, and every other letter is the answer of a Mistake."""

    right: str

    def _judge_answer(self, answer: Any) -> Result:
        letter = parse_letter(answer)
        if letter == self.right:
            return RIGHT
        if mistake := next((m for m in self.mistakes if m.answer == letter), None):
            return Result("wrong", f"You chose {quote_value(letter)}.", mistake)
        letters = sorted([self.right, *(m.answer for m in self.mistakes)])
        return Result("wrong", f"Answer with one letter in quotes: {', '.join(map(quote_value, letters))}.")


@dataclass(frozen=True, kw_only=True)
class Puzzle(Exercise):
    """A task with many right answers, of which none is stored. `validate` returns None for a right one.

    `validate` receives only answers of the same type, and with the same keys, as that of the first mistake.
    """

    validate: Callable[[Any], Violation | None]

    def _judge_answer(self, answer: Any) -> Result:
        expected_type = _describe_type(self.mistakes[0].answer)
        if _describe_type(answer) != expected_type:
            return Result("wrong", f"You answered {quote_value(answer)}. The answer should be {expected_type}.")
        violation = self.validate(answer)
        if violation is None:
            return RIGHT
        if isinstance(violation, str):
            return Result("wrong", violation)
        detail, mistake_name = violation
        return Result("wrong", detail, {m.name: m for m in self.mistakes}[mistake_name])


@dataclass(frozen=True, kw_only=True)
class Function(Exercise):
    """A function to write, or to debug from `starter`.

    It must agree with `right` on every case, and call nothing in sentlib but general helpers and `allowed_helpers`.
    For real data, `cases` is a function that loads the argument tuples, and returns them by a short description.
    """

    right: Callable[..., Any]
    cases: Sequence[Arguments] | Callable[[], Mapping[str, Arguments]]  # the simplest first
    starter: Callable[..., Any] | None = None
    allowed_helpers: Sequence[Callable[..., Any]] = ()
    tolerance: float = 1e-6

    def _judge_answer(self, answer: Any) -> Result:
        if not (isinstance(answer, OpaqueValue) and callable(answer.value)):
            return Result("wrong", f"`{self.name}` should be a function, but it is {quote_value(answer)}.")
        calls, inputs_by_case, cases = zip(*self._load_cases(answer.value), strict=True)
        outputs, library_calls = self._run_cases(answer.value, cases)
        if all(is_blank(output) or type(output) is NotImplementedError for output in outputs):
            return BLANK
        expected_outputs, _ = self._run_cases(self.right, cases)
        for call, inputs, output, expected in zip(calls, inputs_by_case, outputs, expected_outputs, strict=True):
            if are_equal(output, expected, self.tolerance):
                continue
            if self.starter and self._produces_outputs(self.starter, cases, outputs):
                return Result("not attempted", "It still behaves like the code you were given.")
            mistake = next((m for m in self.mistakes if self._produces_outputs(m.answer, cases, outputs)), None)
            if isinstance(output, Exception):
                return Result("crashed", f"{call} raised {_describe_error(output)}.", mistake, inputs=inputs)
            detail = f"{call} gave {quote_value(output)}, but it should give {quote_value(expected)}."
            # If None is a valid output, only None for every case suggests a missing return statement.
            if output is None and (None not in expected_outputs or all(other is None for other in outputs)):
                detail += " Is a `return` missing?"
            return Result("wrong", detail, mistake, inputs=inputs)
        if library_calls:
            return Result("wrong", f"That uses `{library_calls[0]}`. The task is to write `{self.name}` yourself.")
        return RIGHT

    def _load_cases(self, function: Callable[..., Any]) -> list[tuple[str, tuple[str, ...], Arguments]]:
        """Each case, after its call and its long inputs as the feedback shows them."""
        if callable(self.cases):
            return [(f"`{self.name}` on {description}", (), case) for description, case in self.cases().items()]
        names = inspect.getargs(function.__code__).args if inspect.isfunction(function) else []
        return [(*self._format_call(case, names), case) for case in self.cases]

    def _format_call(self, case: Arguments, parameter_names: Sequence[str]) -> tuple[str, tuple[str, ...]]:
        """The call, with a parameter's name in place of each long argument, and the values of those arguments."""
        texts, inputs = list(map(format_value, case)), []
        for index, text in enumerate(texts):
            if len(text) > MAX_INLINE_ARGUMENT_LENGTH:
                texts[index] = parameter_names[index] if index < len(parameter_names) else f"argument_{index + 1}"
                inputs.append(f"{texts[index]} = {text}")
        return f"`{self.name}({', '.join(texts)})`", tuple(inputs)

    def _run_cases(self, function: Callable[..., Any], cases: Sequence[Arguments]) -> tuple[list[Any], list[str]]:
        """The output or exception of `function` for each case, and the disallowed sentlib functions that it called."""
        outputs, library_calls = [], []
        for case in cases:
            arguments = copy.deepcopy(case)  # `function` may mutate them
            with record_library_calls(self.allowed_helpers) as function_names:
                try:
                    outputs.append(normalize_answer(function(*arguments)))
                except DataError:
                    raise
                except Exception as error:
                    outputs.append(error)
            library_calls += function_names
        return outputs, library_calls

    def _produces_outputs(self, function: Callable[..., Any], cases: Sequence[Arguments], outputs: list[Any]) -> bool:
        known_outputs, _ = self._run_cases(function, cases)
        return all(
            type(output) is type(known) if isinstance(known, Exception) else are_equal(output, known, self.tolerance)
            for output, known in zip(outputs, known_outputs, strict=True)
        )


def _describe_type(answer: Any) -> str:
    if isinstance(answer, dict):
        return f"a dict with the keys {', '.join(sorted(map(quote_value, answer)))}"
    types = [(str, "a string"), (bool, "True or False"), (list | tuple, "a list"), (set, "a set")]
    default = "a number" if hasattr(answer, "__float__") else "something else"
    return next((description for kind, description in types if isinstance(answer, kind)), default)


def _describe_error(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    # The learner's cells: a kernel compiles them under its own directory, and the web edition as <answer ID>.
    lines = [frame.line for frame in frames if "ipykernel" in frame.filename or frame.filename.startswith("<answer")]
    return f"`{type(error).__name__}: {str(error)[:200]}`" + (f" at `{lines[-1]}`" if lines else "")
