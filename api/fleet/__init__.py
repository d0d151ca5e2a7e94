"""The routes that laptops call. They keep Fleet's paths and shapes."""
