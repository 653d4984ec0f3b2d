//! Executable memory, by the rules of each processor and operating system.

/// Machine code that may be called. It begins a page.
pub(super) struct Executable {
    pages: pages::Pages,
    #[cfg(target_arch = "aarch64")]
    publication: coherence::Publication,
}

impl Executable {
    /// None if the operating system refuses.
    pub(super) fn new(code: &[u8]) -> Option<Self> {
        let pages = pages::holding(code)?;
        Some(Self {
            #[cfg(target_arch = "aarch64")]
            publication: coherence::Publication::of(&pages[..code.len()])?,
            pages,
        })
    }

    /// The address to call, on this thread.
    #[inline(always)]
    pub(super) fn entry(&self) -> *const u8 {
        #[cfg(target_arch = "aarch64")]
        self.publication.acquire();
        self.pages.as_ptr()
    }
}

/// Pages that are first writable, and then only executable.
#[cfg(not(all(target_os = "macos", target_arch = "aarch64")))]
mod pages {
    pub(super) type Pages = memmap2::Mmap;

    pub(super) fn holding(code: &[u8]) -> Option<Pages> {
        let mut memory = memmap2::MmapMut::map_anon(code.len()).ok()?;
        memory.copy_from_slice(code);
        memory.make_exec().ok()
    }
}

/// Apple's processors want pages mapped with `MAP_JIT`, which each thread sees either as writable or as executable.
#[cfg(all(target_os = "macos", target_arch = "aarch64"))]
#[expect(unsafe_code, reason = "memmap2 cannot ask for `MAP_JIT`")]
mod pages {
    use libc::{MAP_ANON, MAP_FAILED, MAP_JIT, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE};

    pub(super) struct Pages(&'static [u8]);

    pub(super) fn holding(code: &[u8]) -> Option<Pages> {
        let (protection, flags) = (PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANON | MAP_JIT);
        // SAFETY: the mapping is new, as long as the code, and never written again. This thread runs no such pages
        // while they are writable. The slice is lent only for as long as its owner lives.
        unsafe {
            let start = libc::mmap(std::ptr::null_mut(), code.len(), protection, flags, -1, 0);
            if start == MAP_FAILED {
                return None;
            }
            libc::pthread_jit_write_protect_np(0);
            start.cast::<u8>().copy_from_nonoverlapping(code.as_ptr(), code.len());
            libc::pthread_jit_write_protect_np(1);
            Some(Pages(std::slice::from_raw_parts(start.cast(), code.len())))
        }
    }

    impl std::ops::Deref for Pages {
        type Target = [u8];

        fn deref(&self) -> &[u8] {
            self.0
        }
    }

    impl Drop for Pages {
        fn drop(&mut self) {
            // SAFETY: `holding` mapped just this, and nothing borrows it now.
            unsafe { libc::munmap(self.0.as_ptr().cast_mut().cast(), self.0.len()) };
        }
    }
}

/// AArch64 does not fetch instructions through the data cache. The thread that writes code must clean the one cache and
/// invalidate the other, and each thread that runs it must then discard what it has already fetched.
#[cfg(target_arch = "aarch64")]
#[expect(unsafe_code, reason = "caches are maintained by instructions that Rust does not have")]
mod coherence {
    use std::cell::Cell;
    use std::sync::atomic::{AtomicU64, Ordering};

    static PUBLISHED: AtomicU64 = AtomicU64::new(0);

    thread_local! {
        /// The thread may run the code of this publication, and of all before it.
        static ACQUIRED: Cell<u64> = const { Cell::new(0) };
    }

    /// Its place in the order in which code has reached the instruction cache.
    pub(super) struct Publication(u64);

    impl Publication {
        pub(super) fn of(code: &[u8]) -> Option<Self> {
            let range = code.as_ptr_range();
            // SAFETY: the range is mapped and readable.
            let is_coherent = unsafe { clear_cache::clear_cache(range.start, range.end) };
            is_coherent.then(|| Self(PUBLISHED.fetch_add(1, Ordering::AcqRel) + 1))
        }

        /// The barrier would cost as much as a small kernel, so a thread passes it only for code that is new to it.
        #[inline(always)]
        pub(super) fn acquire(&self) {
            if ACQUIRED.get() < self.0 {
                // SAFETY: it changes no register and no memory.
                unsafe { std::arch::asm!("isb", options(nostack, preserves_flags)) };
                ACQUIRED.set(self.0);
            }
        }
    }
}
