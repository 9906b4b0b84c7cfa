// Shell functions that compare text with gaps in it, and take a server's tokens out of the gaps.
import { LEAD_CHARS } from '#shared/fixtures/masked';

// It is awk's work, because a shell's own patterns take quadratic time on a long answer.
const GAPS = String.raw`# gaps exact|loose TEXT... prints what the answer has between the texts, a line each. "loose" goes by the nearest text only.
gaps() {
  how=$1
  shift
  printf '%s\n' "$@" "$answer" | LC_ALL=C awk -v count=$# -v how="$how" '
    function bare(text) { gsub(/\\./, "", text); return text }
    function fits(rest,    i, end, at) {
      for (i = 2; i <= count; i++) {
        stop = how == "loose" ? substr(texts[i], 1, texts[i] ~ /^\\/ ? 2 : 1) : texts[i]
        if (how == "loose") {
          lead = texts[i - 1]
          if (length(lead) > ${LEAD_CHARS}) lead = substr(lead, length(lead) - ${LEAD_CHARS - 1})
          if (!(at = index(rest, lead))) { gap[i] = ""; continue }
          rest = substr(rest, at + length(lead))
        }
        end = 1
        do {
          at = stop == "" ? 1 : index(substr(rest, end + 1), stop)
          if (!at) return 0
          end += at
          gap[i] = substr(rest, 1, end - 1)
        } while (bare(gap[i]) ~ /\\$/)
        if (bare(gap[i]) ~ /"/) return 0
        rest = substr(rest, end + (how == "loose" ? 0 : length(stop)))
      }
      return 1
    }
    NR <= count { texts[NR] = $0; next }
    { sub(/\r$/, ""); sub(/^data: ?/, ""); all = all $0 }
    END {
      if (how == "loose") ok = fits(all)
      else while (!ok && (start = index(all, texts[1]))) ok = fits(all = substr(all, start + length(texts[1])))
      if (!ok) exit 1
      for (n = 2; n <= count; n++) print gap[n]
    }'
}

# Like expect, with any text between the arguments.
fit() {
  found=$(gaps exact "$@") && return 0
  [ "${'$'}{MCP_COMPARE:-yes}" = no ] || fail 'The answer has changed. It no longer holds, with any text between the lines:' "$@"
  find_only "$@"
}

find_only() { found=$(gaps exact "$@" || gaps loose "$@" || :); }`;

const TOKENS = String.raw`gap() { printf '%s\n' "$found" | sed -n "$1p"; }

same() { [ "${'$'}{MCP_COMPARE:-yes}" = no ] || [ "$1" = "$2" ] || fail 'The answer has changed. It has another value for a token.'; }

# from json|url undoes that kind of escapes.
from() {
  LC_ALL=C awk -v kind="$1" '
    function hex(digits,    i, n) {
      for (i = 1; i <= length(digits); i++) n = n * 16 + index("0123456789abcdef", tolower(substr(digits, i, 1))) - 1
      return n
    }
    function utf8(n) {
      if (n < 128) return sprintf("%c", n)
      if (n < 2048) return sprintf("%c%c", 192 + int(n / 64), 128 + n % 64)
      return sprintf("%c%c%c", 224 + int(n / 4096), 128 + int(n / 64) % 64, 128 + n % 64)
    }
    {
      while (kind == "url" ? match($0, /%[0-9A-Fa-f][0-9A-Fa-f]/) : match($0, /\\(u....|.)/)) {
        code = substr($0, RSTART + 1, RLENGTH - 1)
        if (kind == "url") code = sprintf("%c", hex(code))
        else if (RLENGTH > 2) code = utf8(hex(substr(code, 2)))
        else if (at = index("nrt", code)) code = substr("\n\r\t", at, 1)
        printf "%s%s", substr($0, 1, RSTART - 1), code
        $0 = substr($0, RSTART + RLENGTH)
      }
      print
    }'
}`;

export const SHELL_HELPERS = { gaps: GAPS, tokens: TOKENS };
