//! A naming key file: lines of `TREE = prefix, sub-folder, description, stances…`.

use super::{limits, text};

/// Names that start with `prefix` lie in `folder`, below the folder of the next shorter prefix.
#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    /// In lower case, as the folder is.
    pub prefix: String,
    /// Without a slash at either end; it may be empty.
    pub folder: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyFile {
    pub branches: Vec<Branch>,
    /// Each with its line, from 1.
    pub faults: Vec<(usize, &'static str)>,
}

/// Commas inside quotes split nothing.
fn fields(list: &str) -> Vec<String> {
    let mut is_quoted = false;
    let splits = move |c| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    };
    list.split(splits).map(|field| field.trim().to_ascii_lowercase()).collect()
}

/// What follows `TREE`, if the line starts with that word.
fn after_tree(line: &str) -> Option<&str> {
    let (word, rest) = line.trim_start().split_at_checked(4)?;
    let is_whole_word = !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    (word.eq_ignore_ascii_case("tree") && is_whole_word).then_some(rest)
}

fn branches(after_tree: &str) -> Result<Vec<Branch>, &'static str> {
    let list = after_tree.trim_start().strip_prefix('=').ok_or("TREE has no = after it")?;
    let fields = fields(list);
    let [prefix, folder, rest @ ..] = &fields[..] else {
        return Err("a TREE line needs a prefix, a comma and a folder");
    };
    if prefix.is_empty() {
        return Err("a TREE line has no prefix");
    }
    let branch = Branch {
        prefix: prefix.clone(),
        folder: folder.replace('\\', "/").trim_matches('/').to_owned(),
    };
    let stances = rest.iter().skip(1).filter(|stance| !stance.is_empty());
    let stances = stances
        .map(|stance| Branch { prefix: format!("{prefix}_{stance}"), folder: stance.clone() });
    Ok([branch].into_iter().chain(stances).collect())
}

/// A line that makes no sense is left out, and the rest still count.
pub fn read(bytes: &[u8]) -> KeyFile {
    let mut file = KeyFile::default();
    for (line, number) in text::decode(bytes).lines().zip(1..) {
        if line.contains('\0') {
            file.faults.push((number, "binary data; the rest of this naming key is left out"));
            break;
        }
        if number.max(file.branches.len()) > limits::TEXT_LINES {
            file.faults.insert(
                0,
                (number, "past the limit of a million lines or branches; the rest is left out"),
            );
            break;
        }
        match after_tree(line) {
            None => {}
            Some(_) if line.len() > limits::NAME_BYTES => {
                file.faults.push((number, "a TREE line is too long"));
            }
            Some(rest) => match branches(rest) {
                Ok(branches) => file.branches.extend(branches),
                Err(fault) => file.faults.push((number, fault)),
            },
        }
    }
    if file.branches.is_empty() && file.faults.is_empty() {
        file.faults.push((1, "this naming key has no TREE line"));
    }
    file.faults.truncate(limits::WARNINGS);
    file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stances_add_branches_and_bad_lines_are_named() {
        let file = read(
            b"# TREE = x, y\r\n Tree = A_NT , Beasts\\Newt , \"Newt, small\" , FS0\r\nTREE = B\r\nTREE C, c",
        );
        let found: Vec<_> = file.branches.iter().map(|b| (&b.prefix[..], &b.folder[..])).collect();
        assert_eq!(found, [("a_nt", "beasts/newt"), ("a_nt_fs0", "fs0")]);
        assert_eq!(file.faults.iter().map(|fault| fault.0).collect::<Vec<_>>(), [3, 4]);
    }
}
