# A comment at the top.

/*
 * A block comment
 * of two lines.
 */
locals {
  /// Not a doc comment.
  name = "world" # After a value.

  script = <<-SCRIPT
    #!/bin/sh
      echo "hello ${local.name}" {braces} $${HOME} %%{literal} \n "#
    trailing space 
  SCRIPT

  report = <<REPORT
%{for position, item in ["a", "b"]~}
${position}: ${item}%{if position == 0} (first)%{else}${"!"}%{endif}
%{endfor~}
REPORT

  escapes = "tab\t quote\" backslash\\ \u00e9 \U0001F600 \u202e nul\u0000 cr\r"
  alone   = "%{if true}${80}%{endif}"

  table = {
    # Before a key.
    "a b"   = 1 // After an entry.
    "for"   = "keyword"
    (local.name) = null
    twice   = 1
    twice   = 2
    list = [
      # Before an item.
      1,
      2, # After an item.
      # After the last.
    ]
  }
}

resource "terraform_data" "texts" {
  # Before an argument.
  triggers_replace = [local.script, local.report, local.escapes, local.alone, local.table, /* In a line. */ 1]
  # At the end of a block.
}

# At the end of the file.
