public class Door {}
