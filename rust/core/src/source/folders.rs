//! The `-I` options for a driver that has to find a header by itself.

use std::path::{self, Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use super::options::is_plain;

/// Folders in a form that drivers can take. Some can't read a path with a space in it, even in
/// quotes, so such a folder is reached through a symbolic link that lasts as long as this value.
#[derive(Debug, Default)]
pub(crate) struct DriverFolders {
    /// An `-I` option for each folder, each with a space in front.
    pub(crate) options: String,
    links: Option<TempDir>,
}

impl DriverFolders {
    pub(super) fn new(folders: &[PathBuf]) -> Self {
        let mut all = Self::default();
        for (number, folder) in folders.iter().enumerate() {
            let path = match folder.to_str() {
                Some("") => ".".to_owned(),
                Some(path) if is_plain(path) => path.to_owned(),
                _ => all.stand_in(number, folder),
            };
            all.options += &format!(" -I{path}");
        }
        all
    }

    /// Returns a link to `folder` or, where none can be made, its path in quotes.
    fn stand_in(&mut self, number: usize, folder: &Path) -> String {
        let path = self.link(number, folder).unwrap_or_else(|_| folder.to_owned());
        let path = path.to_string_lossy();
        if path.contains(' ') { format!("\"{path}\"") } else { path.into_owned() }
    }

    fn link(&mut self, number: usize, folder: &Path) -> io::Result<PathBuf> {
        let links = self.links.take().map_or_else(|| TempDir::with_prefix("clu-headers-"), Ok)?;
        let link = self.links.insert(links).path().join(number.to_string());
        #[cfg(unix)]
        std::os::unix::fs::symlink(path::absolute(folder)?, &link)?;
        #[cfg(windows)]
        std::os::windows::fs::symlink_dir(path::absolute(folder)?, &link)?;
        fs::metadata(&link).map(|_| link)
    }
}
