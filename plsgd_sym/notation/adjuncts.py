"""Whether words that were not read limit where, when or how surely a supposed thing holds.

Such phrases are endless, but each begins with a preposition, a conjunction, an adverb or a participle, and those can be
told at sight. So the harmless ones are listed, and any other that is attached to the thing counts as a limit.
"""

import re
from enum import IntEnum
from typing import Literal


class Limit(IntEnum):
    NONE = 0
    # "A if B", where B is a formula: no limit once B has been made a guard of A.
    CONDITION = 1
    WORDS = 2


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(phrases)})(?![\w-])")


_FORMULA = "[ⒻⒼⓈⓋⓍ]"
_FORMULAS = rf"{_FORMULA}(?:(?:,|,? and|,? и) {_FORMULA})*"
_STEPS = r"(?:(?:time |outer |inner |local )?(?:step|iteration|round|time|epoch|stage)s?|шаг\w*|итераци\w+)"
_MEMBERS = (
    rf"(?:{_STEPS}|(?:iterate|point|vector|pair|(?:natural |real )?number|integer|real|scalar|matri(?:x|ce)|"
    r"ind(?:ex|ice)|coordinate|block|sample|draw|reali[sz]ation|input|value|worker|node|client|agent|machine|device|"
    r"component|summand|term|function|parameter|choice|minimi[sz]er|solution|horizon|(?:sub)?gradient)s?|точ[ек]+\w*|"
    r"вектор\w*)"
)
_EVERY = r"(?:all|every|each|any|arbitrary|both|всех|люб\w+|кажд\w+|произвольн\w+)"
_THE = r"(?:(?:the|an?|all|of|this|our|its|their|whole|entire|same) )*"
_OF_THE_SPACE = r"(?:(?:euclidean|hilbert|banach|normed|real|vector|parameter|ambient|[\wⓈ]+-dimensional) )*"
THE_SPACE = rf"{_THE}(?:{_OF_THE_SPACE}space|domain)"
HARMLESS_ADVERBS = (
    r"almost surely|a\.s\.?|surely|always|everywhere|throughout|(?:glob|addition|fin|equivalent|respective|name|"
    r"uniform|independent|recursive|similar|simultaneous|joint|individual|identic|deterministic|specific|precise|"
    r"formal|concrete|clear|obvious|consequent|according|simp|explicit|exact|strict|strong|continuous|relative|"
    r"random|iterative|last|first|second|direct|immediate|actual|crucial|important|notab)(?:al)?ly|"
    r"почти наверное|всюду|дополнительно|равномерно|соответственно"
)
_TEXT = (
    r"(?:paper|appendix|work|note|article|thesis|chapter|lecture|(?:sub)?section(?! \d| \()|proof|analysis|sequel|rest|"
    r"remainder|"
    r"sake|ease|simplicity|brevity|convenience|clarity|exposition|presentation|completeness|concreteness|short|now|"
    r"addition|particular|fact|which|what follows|other words|instance|example|(?:usual |following )?sense|moment|"
    r"time being|"
    r"algorithm|method|(?:lemma|assumption|definition|line|eq)\w*|стать\w+|работ\w+|раздел\w*|дальнейшем|простоты)"
)
_HARMLESS = _any_of(
    rf"(?:for|at|in|on|over|across|and|для|при|на) {_EVERY}(?: the| two| of)?"
    rf"(?: (?:(?:non-?negative|positive|model|given|fixed|initial) )?{_MEMBERS}(?: (?:of )?{_FORMULAS})?|"
    rf",? {_FORMULAS}| [a-z])",
    # A range, a set or a norm is read as a formula.
    rf"(?:for|in|on|over|для|при|на|в) {_THE}(?:{_MEMBERS} )?{_FORMULAS}|at (?:{_THE}{_STEPS} )?Ⓢ",
    rf"(?:in|on|over) {_THE}(?:{_OF_THE_SPACE}space|(?:\w+ ){{0,2}}(?:set|domain|ball|norm|space) {_FORMULA}|domain|"
    r"(?:euclidean|operator|spectral) norm)",
    r"на всем пространстве|в евклидовой норме",
    r"(?:for|для|при) (?:some|an?|suitable|certain|fixed|given|некотор\w+) (?:[\w-]+ ){0,3}Ⓢ",
    rf"for (?:some|an?) (?:[\w-]+ ){{0,4}}matrix {_FORMULA}",
    rf"(?:for|для|при) (?:some|an?|некотор\w+)(?: \w+){{0,2}} (?:constants?|point|констант\w+|{_FORMULAS})",
    r"(?:with probability|w\.p\.|с вероятностью) (?:one|1|единица)",
    r"condition(?:ally|al|ed) on (?:the (?:past|history)|Ⓥ)(?=,)|for the (?:euclidean|operator|spectral) norm",
    # These speak of the text, or of a purpose.
    rf"(?:in|under|for|для|в) {_THE}(?:эт\w+ )?{_TEXT}|(?:for|after|upon) \w+ing|from now on|unless (?:otherwise \w+|"
    rf"\w+ (?:otherwise|differently))",
    r"at (?:the same time|random|most|least(?! for| at| in| on| when))|until convergence",
    r"(?:but|while|only)(?! (?:only|just|(?:not )?(?:for|at|in|on|when|if|after|near|always)))(?= \w)",
    rf"(?<=, )while(?= {_FORMULA})",
    r"possibly|potentially|merely",
    HARMLESS_ADVERBS,
)
# No limit on what is said of the iterates.
_THE_RUN = _any_of(
    rf"(?:along|during|over|on) {_THE}(?:trajectory|iterates|iterations|run|training|optimi[sz]ation|sequence)"
)
_CONDITION = _any_of(rf"(?:if|when(?:ever)?|provided(?: that)?|(?:as|so) long as|если|когда) {_FORMULAS}")
# What narrows the noun before it: a participle, a relative clause or a comparison.
_RESTRICTS = re.compile(
    r" (?!(?:satisfying|satisfied|being|using|given|defined|denoted|called)\b)"
    r"(?:[a-z]{3,}(?:ed|ing|ible)|(?:that|which) (?!(?:we|the|an?|it|there|for|each|every|all)\b)[a-z]+|whose|"
    r"[a-z]+er than)\b"
)
_OF_THE_METHOD = re.compile(r" (?:generated|produced|computed|visited)\b")
_NEXT_CLAUSE = re.compile(r",? (?:then|то)\b")
# They bring in another property or a name, or go on with the argument.
_PLAIN_PARTICIPLES = (
    r"bounded|closed|fixed|biased|cent\w+|distributed|(?:de|in)creasing|satisf\w+|being|having|using|used|lying|"
    r"defin\w+|denot\w+|called|meaning|implying|giving|yielding|generated|produced|computed|obtained|start\w+|"
    r"initiali\w+|sampled|selected|picked|equipped|indexed|assum\w+|according|following|need|writing|letting|setting|"
    r"taking|substituting|applying|combining|\w*thing|proceed|indeed|known|stated|proved|described|introduced"
)
# After "with": a constant, a formula, or something else that the thing has.
_EXPLAINING = (
    rf"respect|no |replacement|{_THE}(?:(?:some|"
    rf"at least one) )?(?:(?:[a-z-]+ )?{_FORMULA}(?<!exponent .)(?<!weights .)|"
    r"(?:[a-z-]+ ){0,2}(?:constants?|parameters?|modulus|number|point|divergence|minim\w+|infimum|solution|step|"
    r"learning|jacobian|gradients?|"
    r"eigenvalues|entries|means?|variances?|moments?|diameter|algorithm|probability|norm|noise|values?)\b)"
)
_ADJUNCT = _any_of(
    r"after|along|among|apart|around|at|away|before|between|beyond|but|close to|condition(?:ed|al) on|during|except",
    rf"excluding|for|from (?:\w+ ){{0,2}}(?:{_FORMULA} )?on(?:wards?)?|in|inside|modulo|near|off|on|outside|over|prior",
    rf"save|starting (?:from|at) {_THE}{_STEPS}|till|under|until|up to|upon|within",
    r"if|once|provided|(?:as|so) (?:long|soon|far) as|unless|when(?:ever)?|wherever|while",
    r"with(?= (?:\w+ ){0,2}(?:probability|chance|confidence|exception))|w\.h\.p|whp|w\.p|a\.e",
    r"where (?:\w+ ){0,2}\w+(?:ed|ary)",
    r"restricted|(?:with respect to|w\.r\.t\.?) (?:each|every|(?:the|its) \w+ (?:coordinate|block|argument|variable))",
    r"there(?! (?:is|are|exists?)\b)|almost|just|often|seldom|sometimes|somewhere|(?!\w*(?:pp|i|mp)ly\b)[a-z]+(?:ly|"
    r"-?wise)",
    r"в|вблизи|вдоль|вне|внутри|для|до|если|когда|кроме(?! того)|лишь|на|начиная|около|по кажд\w+|пока|после|почти|при",
    r"только|с (?:\w+ )?(?:вероятностью|точностью|последующ\w+)|[а-я]+(?:льно|чески|енно)",
)
_AMENDS = _any_of("per", rf"(?:and (?:then )?)?(?!(?:un|non-?)?(?:{_PLAIN_PARTICIPLES})\b)[a-z]{{3,}}(?:ed|ing)")
# Words say less than a formula does, so more can change what they say: "smooth of order 2", "convex in each block".
_ALTERS_WORDS = re.compile(
    rf"(?<=\w-)(?!and\b)[a-z]|(?:(?:in|for|along) each (?:coordinate|block|variable|argument)(?! {_FORMULA})|"
    rf"as a function|"
    rf"from above|of (?:order|degree)|plus|minus|times|with(?! +(?:{_EXPLAINING}))|"
    rf"(?:with respect to|w\.r\.t)(?!\.? (?:[\wⓈ-]+[ -]){{0,3}}(?:{_FORMULA}|norm)))(?![\w-])"
)
# Between a formula and what is said of it: its verb, its noun, and the rest of a list.
_GLUE = re.compile(
    rf"(?:[-,:() ]|(?:and|и) {_FORMULA}(?:-(?:strongly )?(?:convex|smooth|lipschitz))?|"
    r"(?:(?:that|which) (?:holds|is valid)|holds?|is|are|be|true|valid|satisfied|also|continuous|"
    r"the following(?: (?:assumptions?|conditions|"
    r"properties))?|"
    r"function(?:al)?s?|loss(?:es)?|objectives?|gradients?|condition|inequality|выполн\w+|верно)(?![\w-]))*"
)


def limit_from(marked: str, at: int, is_of_steps: bool, after: Literal["a formula", "words"] | None = None) -> Limit:
    """By the phrases that follow one another from there. Those that open a sentence come after nothing."""
    limit = Limit.NONE
    while glue := _GLUE.match(marked, at):
        at = glue.end()
        if after == "words" and _ALTERS_WORDS.match(marked, at):
            return Limit.WORDS
        if found := _CONDITION.match(marked, at):
            if _NEXT_CLAUSE.match(marked, found.end()):
                break
            limit = Limit.CONDITION
        elif not (found := _HARMLESS.match(marked, at) or (_THE_RUN.match(marked, at) if is_of_steps else None)):
            return Limit.WORDS if _ADJUNCT.match(marked, at) or (after and _AMENDS.match(marked, at)) else limit
        at = found.end()
        if _RESTRICTS.match(marked, at) and not (is_of_steps and _OF_THE_METHOD.match(marked, at)):
            return Limit.WORDS
    return limit
